import t from "tap";
import { assistant, call, FORMATS, read, result, user, write } from "./samples.js";
import { REPLIES, thinking } from "./signed-replies.js";

const stored = (messages) => JSON.parse(JSON.stringify(messages));
const loopOf = (format) => [user("Go"), ...stored(read(format, ...REPLIES[format])), result("c1", "ok")];

for (const format of FORMATS) {
  t.test(`${format}: a reply goes back exactly as it came, and to no other provider`, async (t) => {
    const { items, codes } = write(format, loopOf(format));
    t.strictSame(items.slice(1, -1), REPLIES[format]);
    t.strictSame(codes, []);
    for (const other of FORMATS.filter((each) => each !== format)) {
      const written = write(other, loopOf(format));
      t.notMatch(written.json, "SECRET", other);
      t.match(
        written.repairs.find(({ code }) => code === "reasoning-omitted"),
        { seq: 1, message: format },
      );
    }
  });
}

t.test("a message reads as its text, and holds only blocks where the order is the usual one", async (t) => {
  t.equal(loopOf("anthropic")[1].content, "Searching.\n\nTea is hot.");
  const reply = { role: "assistant", content: [thinking("s"), { type: "text", text: "Yes." }] };
  const message = assistant("Yes.", { reasoning: { provider: "anthropic", blocks: [thinking("s")] } });
  t.strictSame(read("anthropic", reply), [message]);
  t.strictSame(write("anthropic", [user("Go"), message]).items[1], reply);
});

t.test("text and calls that the caller changed after reading are all sent", async (t) => {
  const [brief, reply] = loopOf("bedrock");
  const edited = { ...reply, content: "A longer text than before.", toolCalls: [call("c1"), call("c2")] };
  const { content } = write("bedrock", [brief, edited, result("c1", "a"), result("c2", "b")]).items[1];
  t.strictSame(
    content.map((block) => block.text ?? block.toolUse?.toolUseId),
    [undefined, edited.content, undefined, "c1", "c2"],
  );
});

t.test("blocks that would spoil the body are left out", async (t) => {
  const blocks = [thinking(""), { type: "tool_use", id: "x" }, { slot: "text", start: "a" }, {}];
  const { items, codes } = write("anthropic", [
    user("Go"),
    assistant("Yes.", { reasoning: { provider: "anthropic", blocks } }),
    user("Go on"),
  ]);
  t.strictSame(items[1].content, [{ type: "text", text: "Yes." }]);
  t.strictSame(codes, Array(4).fill("reasoning-omitted"));
});

t.test("a reply that stopped while it thought is still taken", async (t) => {
  const stopped = (format, reply) =>
    write(format, [user("Go"), ...read(format, reply), user("Go on")]).items.slice(1, -1);
  t.strictSame(stopped("anthropic", { role: "assistant", content: [thinking("s")] })[0].content, [
    thinking("s"),
    { type: "text", text: "[Empty message]" },
  ]);
  t.strictSame(stopped("openai-responses", { type: "reasoning", id: "rs_1", summary: [] }), [assistant("")]);
});

t.test("a signature on a stream's empty last part moves to the text", async (t) => {
  const parts = [{ text: "Ye" }, { text: "s." }, { text: "", thoughtSignature: "s" }];
  const [message] = read("gemini", { role: "model", parts });
  t.equal(message.content, "Yes.");
  t.strictSame(write("gemini", [user("Go"), message]).items[1].parts, [
    { text: "Ye" },
    { text: "s.", thoughtSignature: "s" },
  ]);
});

t.test("only Gemini 3 gets the stand-in signature, and only in the current exchange", async (t) => {
  t.ok(write("gemini", loopOf("bedrock")).codes.includes("signature-added"));
  t.notMatch(write("gemini", loopOf("bedrock"), { current: false }).json, "thoughtSignature");
  t.notMatch(write("gemini", loopOf("bedrock"), { model: "gemini-2.5-flash" }).json, "thoughtSignature");
});

t.test("a phase survives without reasoning, and an item's id does not", async (t) => {
  const item = {
    ...REPLIES["openai-responses"][2],
    content: [{ type: "output_text", text: "Done.", annotations: [] }],
  };
  t.strictSame(write("openai-responses", read("openai-responses", item)).items, [
    assistant("Done.", { phase: "commentary" }),
  ]);
});

t.test("citations that cannot go back are stored and reported", async (t) => {
  const replies = {
    "openai-chat": {
      role: "assistant",
      content: "Hot.",
      annotations: [{ type: "url_citation", url: "SOURCE" }],
    },
    anthropic: {
      role: "assistant",
      content: [{ type: "text", text: "Hot.", citations: [{ type: "char_location", cited_text: "SOURCE" }] }],
    },
    bedrock: {
      role: "assistant",
      content: [{ citationsContent: { content: [{ text: "Hot." }], citations: [{ title: "SOURCE" }] } }],
    },
  };
  for (const [format, reply] of Object.entries(replies)) {
    const [message] = read(format, reply);
    t.match(JSON.stringify(message.reasoning), "SOURCE");
    const { json, codes } = write(format, [user("Go"), message], { current: false });
    t.ok(json.includes("Hot.") && !json.includes("SOURCE"), format);
    t.strictSame(codes, ["citations-omitted"]);
  }
});
