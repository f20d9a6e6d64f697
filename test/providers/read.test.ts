import fc from "fast-check";
import t from "tap";
import { Message } from "../../schemas/message.js";
import { parseExact } from "../../src/base/json.js";
import {
  assistant,
  call,
  calling,
  defectOf,
  FORMATS,
  image,
  LOOP,
  pdf,
  read,
  result,
  user,
  write,
} from "./samples.js";

const FOUND = calling(call("c1", "find", '{"page_size":1}'));
const args = { page_size: 1 };

t.test("takes a whole response, with the nulls and snake_case of a Python dump", async (t) => {
  const tool_calls = [
    { id: "c1", type: "function", function: { name: "find", arguments: '{"page_size":1}' } },
  ];
  const unset = { content: null, refusal: null, audio: null, function_call: null, annotations: [] };
  t.strictSame(
    read("openai-chat", { choices: [{ index: 0, message: { role: "assistant", ...unset, tool_calls } }] }),
    [FOUND],
  );

  const item = {
    type: "function_call",
    id: "fc_1",
    call_id: "c1",
    ...tool_calls[0].function,
    status: null,
    namespace: null,
  };
  t.strictSame(read("openai-responses", { id: "resp_1", object: "response", output: [item] }), [FOUND]);

  const block = {
    type: "tool_use",
    id: "c1",
    name: "find",
    input: args,
    caller: { type: "direct" },
    toolset_name: null,
  };
  t.strictSame(
    read("anthropic", { id: "msg_1", type: "message", role: "assistant", content: [block], usage: {} }),
    [FOUND],
  );

  const part = {
    text: null,
    thought: null,
    inline_data: null,
    function_call: { id: "c1", name: "find", args },
  };
  t.strictSame(
    read("gemini", { candidates: [{ content: { role: "model", parts: [part] }, finish_reason: "STOP" }] }),
    [FOUND],
  );

  const message = {
    role: "assistant",
    content: [{ toolUse: { toolUseId: "c1", name: "find", input: args, type: "tool_use" } }],
  };
  t.strictSame(read("bedrock", { output: { message }, stopReason: "tool_use" }), [FOUND]);
});

t.test("gives opaque blocks back without what Python added", async (t) => {
  const thought = { type: "reasoning", id: "rs_1", summary: [], content: null, status: null };
  t.strictSame(read("openai-responses", thought)[0].reasoning.blocks, [
    { type: "reasoning", id: "rs_1", summary: [] },
  ]);
  const part = {
    text: null,
    code_execution_result: { outcome: "OUTCOME_OK", output: null },
    thought_signature: "s",
  };
  t.strictSame(read("gemini", { role: "model", parts: [part] })[0].reasoning.blocks, [
    { codeExecutionResult: { outcome: "OUTCOME_OK" }, thoughtSignature: "s" },
  ]);
});

t.test("takes bytes in every form that an SDK leaves them", async (t) => {
  const bytes = Uint8Array.of(251, 255, 254);
  for (const form of [bytes, { ...bytes }, Buffer.from(bytes).toJSON(), "+//+", "-__-"]) {
    const [message] = read("bedrock", {
      role: "user",
      content: [{ image: { format: "png", source: { bytes: form } } }],
    });
    t.strictSame(message.attachments, [{ ...image, data: "+//+" }]);
  }
});

t.test("numbers calls that have no id, and leaves their results only a name", async (t) => {
  const expected = [calling(call("call_1")), { role: "tool", content: "ok", name: "find" }];
  const legacy = { role: "assistant", function_call: { name: "find", arguments: "{}" } };
  t.strictSame(read("openai-chat", legacy, { role: "function", name: "find", content: "ok" }), expected);

  const asked = { role: "model", parts: [{ functionCall: { name: "find" } }] };
  const answered = { parts: [{ functionResponse: { name: "find", response: { output: "ok" } } }] };
  t.strictSame(read("gemini", asked, answered, asked), [...expected, calling(call("call_2"))]);
});

t.test("keeps refusals, transcripts and blocked replies", async (t) => {
  t.strictSame(read("openai-chat", { role: "assistant", content: null, refusal: "No." }), [assistant("No.")]);
  t.strictSame(
    read("openai-responses", { role: "assistant", content: [{ type: "refusal", refusal: "No." }] }),
    [assistant("No.")],
  );
  t.equal(
    read("openai-chat", { role: "assistant", audio: { id: "a", transcript: "Hello" } })[0].content,
    "Hello",
  );
  t.strictSame(read("gemini", { candidates: [{ finishReason: "SAFETY" }] }), [assistant("")]);
});

t.test("parts results from what the user said beside them", async (t) => {
  const content = [
    { type: "tool_result", tool_use_id: "c1", is_error: true, content: [{ type: "text", text: "Gone" }] },
    { type: "tool_result", tool_use_id: "c2" },
    { type: "text", text: "Stop." },
    { type: "text", text: "Please." },
  ];
  t.strictSame(read("anthropic", { role: "user", content }), [
    result("c1", "Gone", { isError: true }),
    result("c2", ""),
    user("Stop.\n\nPlease."),
  ]);
});

t.test("keeps 64-bit numbers in arguments and results", async (t) => {
  const text = '{"id":9007199254740993}';
  const value = parseExact(text);
  t.equal(
    read("anthropic", {
      role: "assistant",
      content: [{ type: "tool_use", id: "c", name: "f", input: value }],
    })[0].toolCalls[0].arguments,
    text,
  );
  t.equal(read("gemini", { parts: [{ functionResponse: { name: "f", response: value } }] })[0].content, text);
  t.equal(
    read("bedrock", {
      role: "user",
      content: [{ toolResult: { toolUseId: "c", content: [{ json: value }] } }],
    })[0].content,
    text,
  );
});

t.test("says where instructions belong", async (t) => {
  for (const format of FORMATS) {
    const { defect, detail, issues } = defectOf(() => read(format, { role: "system", content: "Be brief." }));
    t.strictSame([defect, issues[0].path], ["request-invalid", "/messages/0/role"]);
    t.match(detail, "agent's prompt");
  }
});

t.test("never reads another provider's calls as an empty message", async (t) => {
  for (const written of FORMATS) {
    const { items } = write(written, [user("Go"), calling(call("c1"))], { current: false });
    for (const format of FORMATS.filter((each) => each !== written)) {
      t.ok(
        defectOf(() => read(format, items[1])),
        `${written} as ${format}`,
      );
    }
  }
});

t.test("names what it cannot keep", async (t) => {
  const cases = [
    ["openai-chat", { role: "user", content: [{ type: "hologram" }] }, "/messages/0/content/0", "hologram"],
    ["openai-responses", { type: "item_reference", id: "msg_1" }, "/messages/0", "item_reference"],
    ["anthropic", { role: "user", content: [{ type: "hologram" }] }, "/messages/0/content/0", "hologram"],
    ["bedrock", { role: "user", content: [{ guardContent: {} }] }, "/messages/0/content/0", "guardContent"],
  ];
  for (const [format, message, path, detail] of cases) {
    t.match(
      defectOf(() => read(format, message)),
      { defect: "format-unsupported", detail, issues: [{ path }] },
    );
  }
  t.match(defectOf(() => read("openai-chat", { choices: [{}, {}] })).detail, "Send the one you chose");
});

function placesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

for (const format of FORMATS) {
  t.test(`${format}: damaged messages give sound messages or a defect`, async (t) => {
    const { json } = write(format, [user("See", { attachments: [image, pdf] }), ...LOOP.slice(1)]);
    const words = fc.constantFrom(
      ...FORMATS.flatMap((each) => write(each, LOOP).json.match(/\w+/g)),
      "__proto__",
      "",
    );
    const value = fc.oneof(words, fc.jsonValue({ maxDepth: 2 }), fc.constant(parseExact("9007199254740993")));
    const damage = fc.array(fc.tuple(fc.nat(), fc.option(words), value), { minLength: 1, maxLength: 3 });
    const outcomes = new Set();

    const survives = (edits) => {
      const items = JSON.parse(json);
      const places = placesIn(items);
      for (const [at, key, put] of edits) {
        const [holder, own] = places[at % places.length];
        const member = { value: put, enumerable: true, writable: true, configurable: true };
        Object.defineProperty(holder, Array.isArray(holder) ? own : (key ?? own), member);
      }
      try {
        for (const message of read(format, ...items)) Message.parse(message);
        outcomes.add("read");
      } catch (error) {
        if (error.name !== "Defect" || !error.issues[0].path.startsWith("/messages/")) throw error;
        outcomes.add("refused");
      }
    };
    fc.assert(fc.property(damage, survives), { seed: 4, numRuns: 2000 });
    t.strictSame([...outcomes].sort(), ["read", "refused"]);
  });
}
