import fc from "fast-check";
import t from "tap";
import { providerFor } from "../../src/providers/index.js";
import { assistant, call, calling, FORMATS, LLAMA, result, user, write } from "./samples.js";

const spoken = ({ items }) =>
  items.map(({ role, content, parts }) => [role, ...(content ?? parts).map(({ text }) => text)]);
const loop = (made, content = "ok", more = {}) => [user("Go"), calling(made), result(made.id, content, more)];

t.test("maps a refused id and name the same way in the call and its result", async (t) => {
  const { items, repairs } = write("anthropic", loop(call("functions.find:0", "notes.find")));
  const [id, name] = ["functions_find_0_haaa96284c8", "notes_find_h96f605d7b9"];
  t.strictSame(items[1].content, [{ type: "tool_use", id, name, input: {} }]);
  t.equal(items[2].content[0].tool_use_id, id);
  t.strictSame(
    repairs.map(({ code, seq, from, to }) => ({ code, seq, from, to })),
    [
      { code: "call-id-mapped", seq: 1, from: "functions.find:0", to: id },
      { code: "tool-name-mapped", seq: 1, from: "notes.find", to: name },
    ],
  );
  t.equal(providerFor("gemini").toolName("notes.find"), "notes.find", "Gemini takes dots");
  t.equal(write("openai-chat", loop(call("c".repeat(41)))).items[2].tool_call_id.length, 40);
});

t.test("no two names map to one, even a name and what it maps to", async (t) => {
  const names = fc.array(
    fc.string({ unit: fc.constantFrom("a", ".", "_", "é", "1", "\ud800", "\udc00", "x".repeat(70)) }),
  );
  for (const { toolName } of FORMATS.map(providerFor)) {
    const injective = (given) => {
      const all = new Set([...given, ...given.map(toolName)]);
      const mapped = [...all].map(toolName);
      return new Set(mapped).size === all.size && mapped.every((name) => /^[\w.-]{1,64}$/.test(name));
    };
    t.doesNotThrow(() => fc.assert(fc.property(names, injective), { seed: 1 }));
  }
});

t.test("keeps a speaker's name as a field, or else as a label", async (t) => {
  const named = [user("Hi", { name: "Ada Lovelace" }), assistant("Hello", { name: "bot" })];
  const chat = write("openai-chat", named);
  t.match(chat.items, [{ name: /^Ada_Lovelace_h/ }, { name: "bot" }]);
  t.strictSame(chat.codes, ["speaker-name-mapped"]);

  const gemini = write("gemini", named, { current: false });
  t.strictSame(spoken(gemini), [
    ["user", '[From "Ada Lovelace"]', "Hi"],
    ["model", "Hello"],
  ]);
  t.strictSame(gemini.codes, ["speaker-name-as-text", "speaker-name-omitted"]);
});

t.test("writes a placeholder only where blanks are refused", async (t) => {
  const blanks = [user(" "), assistant("\n", { toolCalls: [call("c1")] }), result("c1", "")];
  const bedrock = write("bedrock", blanks);
  t.strictSame(
    bedrock.items.map(({ content }) => content),
    [
      [{ text: "[Empty message]" }],
      [{ toolUse: { toolUseId: "c1", name: "find", input: {} } }],
      [{ toolResult: { toolUseId: "c1", content: [{ text: "[No output]" }] } }],
    ],
  );
  t.strictSame(
    bedrock.repairs.map(({ code, seq }) => [code, seq]),
    [
      ["blank-text", 0],
      ["blank-text", 1],
      ["blank-text", 2],
    ],
  );

  const chat = write("openai-chat", blanks);
  t.strictSame(
    chat.items.map(({ content }) => content),
    [" ", "\n", ""],
  );
  t.strictSame(chat.codes, []);
});

t.test("mends the order only where the provider needs it", async (t) => {
  const past = { current: false };
  const greeting = [assistant("Hello"), assistant("Anyone?")];
  t.strictSame(spoken(write("anthropic", greeting, past)), [
    ["user", "[The conversation begins.]"],
    ["assistant", "Hello", "Anyone?"],
  ]);
  t.strictSame(write("anthropic", greeting, past).codes, ["message-added", "messages-merged"]);
  t.strictSame(write("openai-chat", greeting, past).items, greeting);

  t.strictSame(spoken(write("bedrock", [user("Hi")], past)), [
    ["user", "Hi"],
    ["assistant", "[No reply]"],
  ]);
  t.strictSame(spoken(write("anthropic", [user("Hi")], past)), [["user", "Hi"]]);
  t.strictSame(write("gemini", [user("Hi")], past).codes, []);
  t.strictSame(spoken(write("bedrock", loop(call("c1")), past)).at(-1), ["assistant", "[No reply]"]);
  t.strictSame(spoken(write("bedrock", [...loop(call("c1")), user("Stop")])).slice(3), [
    ["assistant", "[No reply]"],
    ["user", "Stop"],
  ]);

  const unfinished = [user("Hi"), assistant("Well,")];
  t.strictSame(spoken(write("anthropic", unfinished)).at(-1), ["user", "[Continue.]"]);
  t.strictSame(write("openai-responses", unfinished).items, unfinished);
});

t.test("tells Bedrock of calls as text where no tool is offered", async (t) => {
  const written = write("bedrock", loop(call("c1", "find", '{"n":1}'), "Gone", { isError: true }), {
    hasTools: false,
  });
  t.strictSame(spoken(written), [
    ["user", "Go"],
    ["assistant", '[Called tool "find"]\n{"n":1}'],
    ["user", '[Error from tool "find"]\nGone'],
  ]);
  t.strictSame(written.codes, ["calls-as-text", "calls-as-text"]);
});

t.test("arguments and results keep their exact numbers and key order", async (t) => {
  const exact = '{"2": 9007199254740993, "1": 1.10, "__proto__": {"a:": "\\"{"}}';
  for (const format of ["anthropic", "gemini", "bedrock"]) {
    t.ok(write(format, loop(call("c1", "find", exact))).json.includes(`:${exact}}`), format);
  }
  t.ok(write("gemini", loop(call("c1"), exact)).json.includes(`"response":${exact}`));
});

t.test("arguments that are no sound JSON object still reach the model", async (t) => {
  const deep = `${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`;
  const unsound = [
    '{"a": 1',
    "[1]",
    "null",
    '{"a":"\\ud800"}',
    '{"\\udc00":1}',
    '{"a":1,"a":2}',
    '{"a":1e999}',
    '{}, "x": {}',
    deep,
  ];
  for (const text of unsound) {
    const { items, codes } = write("anthropic", loop(call("c1", "find", text)));
    t.strictSame([items[1].content[0].input, codes], [{ raw_arguments: text }, ["arguments-wrapped"]]);
    t.equal(
      write("openai-chat", loop(call("c1", "find", text))).items[1].tool_calls[0].function.arguments,
      text,
    );
  }
  t.strictSame(write("anthropic", loop(call("c1", "find", ""))).items[1].content[0].input, {});
});

t.test("a result cannot pass for one of Gemini's own keys", async (t) => {
  const response = (text) =>
    write("gemini", loop(call("c1"), text)).items[2].parts[0].functionResponse.response;
  t.strictSame(response('{"output":1,"rest":2}'), { output: { output: 1, rest: 2 } });
  t.strictSame(response('{"error":null}'), { output: { error: null } });
  t.strictSame(response('{"$ref":"#/a"}'), { output: '{"$ref":"#/a"}' });
  t.strictSame(response("[1]"), { output: "[1]" });
});

t.test("every provider is told that a tool failed", async (t) => {
  const failed = (format, model) =>
    write(format, loop(call("c1"), "Timeout", { isError: true }), { model }).items[2];
  t.equal(failed("anthropic").content[0].is_error, true);
  t.strictSame(failed("gemini").parts[0].functionResponse.response, { error: "Timeout" });
  t.equal(failed("bedrock").content[0].toolResult.status, "error");

  const text = "[The tool failed.]\nTimeout";
  t.strictSame(failed("bedrock", LLAMA).content[0].toolResult, { toolUseId: "c1", content: [{ text }] });
  t.equal(failed("openai-chat").content, text);
  t.equal(failed("openai-responses").output, text);
});
