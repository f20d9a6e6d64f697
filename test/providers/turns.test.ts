import t from "tap";
import { assistant, call, calling, FIND, FORMATS, MODELS, pdf, read, result, user } from "./samples.js";
import { REPLIES } from "./signed-replies.js";
import { checkedWindows, repairsOf } from "./windows.js";

const using = (format) => ({ format, model: MODELS[format], brief: "Go", tools: [FIND] });

t.test("a result may answer a call by its mapped id", async (t) => {
  const { open, step } = await checkedWindows(t);
  const { id } = await open(using("anthropic"));
  const waiting = await step(id, { messages: [calling(call("find:0"))] });
  const { from, to } = waiting.receipt.repairs.find(({ code }) => code === "call-id-mapped");
  t.equal(from, "find:0");

  const answered = await step(id, { messages: [result(to, "Found")] });
  t.strictSame(answered.request.messages[2].content, [
    { type: "tool_result", tool_use_id: to, content: "Found" },
  ]);
});

t.test("requestJson keeps 64-bit numbers and the order of keys", async (t) => {
  const { send, unchecked } = await checkedWindows(t);
  const exact = '{"2":9007199254740993,"1":0}';
  for (const format of FORMATS) {
    const { id } = await unchecked({ ...using(format), rawRequest: true });
    const { requestJson } = await send("POST", `/turns/${id}/steps`, {
      messages: [calling(call("c1", "find", exact)), result("c1", exact)],
    });
    t.equal(requestJson.replaceAll("\\", "").split(exact).length - 1, 2, format);
  }
});

t.test(
  "Claude's thinking lasts through its turn, and only its thinking is left out of the next",
  async (t) => {
    const { open, step } = await checkedWindows(t);
    for (const format of ["anthropic", "bedrock"]) {
      const loop = [...read(format, ...REPLIES[format]), result("c1", "ok")];
      const during = await step((await open(using(format))).id, { messages: loop });
      t.strictSame([during.request.messages[1], repairsOf(during)], [REPLIES[format][0], []]);

      const after = await open({ ...using(format), history: [user("Go"), ...loop, assistant("Done")] });
      const isThinking = (block) => /thinking/.test(block.type) || block.reasoningContent;
      const said = REPLIES[format][0].content.filter((block) => !isThinking(block));
      t.strictSame(after.request.messages[1].content, said);
      t.strictSame(repairsOf(after), ["reasoning-stale"]);
    }
  },
);

t.test("a document sent again in a like exchange has another name on Bedrock", async (t) => {
  const { open } = await checkedWindows(t);
  const asked = user("Read this", { attachments: [pdf] });
  const { request } = await open({ ...using("bedrock"), history: [asked, asked] });
  t.not(request.messages[0].content[1].document.name, request.messages[2].content[1].document.name);
});

t.test("an attachment that a note stands in for costs only the note", async (t) => {
  const { open } = await checkedWindows(t);
  const link = { kind: "image", url: "https://example.com/a.png", tokens: 7 };
  const turn = await open({
    ...using("bedrock"),
    history: [user("See", { attachments: [link] }), assistant("Seen")],
  });
  t.strictSame(repairsOf(turn), ["attachment-omitted"]);
});
