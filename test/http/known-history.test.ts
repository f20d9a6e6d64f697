import fc from "fast-check";
import t from "tap";
import { DEFAULT_CAPACITY } from "../../routes/pipeline/traffic.js";
import { TurnRequest } from "../../schemas/turn.js";
import { stringifyExact } from "../../src/base/json.js";
import { readKnownHistory } from "../../src/request/known-history.js";
import { parseRequest } from "../../src/request/parse-request.js";
import { readBytes } from "../../src/request/read-body.js";
import { turnHistoryForm } from "../../src/runtime/turns/history-form.js";
import { startService } from "../support/service.js";

const service = await startService(t, { limits: { messages: 12 } });
await service.put("/apps/default", {});
const limits = { ...DEFAULT_CAPACITY, ...service.runtime.limits };

const LONG = JSON.stringify({ role: "user", content: 'Grüße, "[{" \\ '.repeat(1500) });
const said = (role, content) => JSON.stringify({ role, content });
const bodyOf = (messages, rest = "") => `{"brief":"Hi","history":[${messages.join(",")}]${rest}}`;
const recognise = (text, call = {}) =>
  readKnownHistory(Buffer.from(text), turnHistoryForm(service.runtime, call), limits);

t.test("reads a body as it is read whole, or leaves it", async (t) => {
  const good = [
    said("user", "a"),
    said("user", "b"),
    said("assistant", "]},"),
    ' {"role":"user","name":null} ',
  ];
  const bad = [
    "",
    " ",
    "7",
    "1e999",
    '{"role":"robot"}',
    '{"role":"user","x":1}',
    "{",
    '"',
    "[]",
    '],"tools":[',
  ];
  const message = fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...good) }, fc.constantFrom(...bad));
  const shape = fc.constantFrom(
    (list) => `{"history":[${list}],"brief":"Hi"}`,
    (list) => `\ufeff{"scope":{"history":[1]},"hist\\u006fry" : [${list}] }`,
    (list) => `{"providerHistory":{"messages":[${list}],"format":"gemini"}}`,
    (list) => `{"history":[${list}],"history":[]}`,
    (list) => `{"history":[],"scope":{"history":[${list}]}}`,
    (list) => `{"history":[${list}},"brief":"Hi"}`,
    (list) => `{"history":[${list}],"breif":"Hi"}`,
  );
  let recognised = 0;
  const property = fc.asyncProperty(
    shape,
    fc.array(message, { maxLength: 13, size: "max" }),
    async (write, tail) => {
      // Each body follows one that starts as it does.
      for (const length of [tail.length >> 1, tail.length]) {
        const text = write([LONG, ...tail.slice(0, length)].join(","));
        const quick = await recognise(text);
        if (quick === undefined) continue;
        recognised++;
        const whole = parseRequest(TurnRequest, await readBytes(Buffer.from(text), limits), limits);
        if (stringifyExact(quick) !== stringifyExact(whole)) return false;
      }
      return true;
    },
  );
  await t.resolves(fc.assert(property, { seed: 3, numRuns: 400 }));
  t.ok(recognised > 150, `${recognised} were recognised`);
});

t.test("gives the same objects for what one owner repeats, and to no one else", async (t) => {
  const historyOf = async (messages, rest, call?) => (await recognise(bodyOf(messages, rest), call))?.history;
  const [ada, messages] = [',"subject":"ada"', [LONG, said("assistant", "One"), said("user", "Two")]];
  const first = await historyOf(messages, ada);
  const shared = (history) => history.map((message, index) => message === first[index]);

  t.strictSame(shared(await historyOf([...messages, said("assistant", "Three")], ada)), [
    true,
    true,
    true,
    false,
  ]);
  t.strictSame(shared(await historyOf(messages.with(1, said("assistant", "Uno")), ada)), [
    true,
    false,
    false,
  ]);
  t.strictSame(shared(await historyOf([LONG], ',"subject":"bob"')), [false]);
  t.strictSame(shared(await historyOf([LONG], "")), [false]);
  t.strictSame(shared(await historyOf([LONG], ada, { onlyApp: "other" })), [false]);
  t.equal(await historyOf([LONG], `${ada},"app":"default"`, { onlyApp: "other" }), undefined);
  t.equal(await historyOf([LONG], ',"parent":"a-turn"'), undefined);

  t.strictSame(shared(await historyOf([LONG], ada)), [true]);
  await service.delete("/apps/default/subjects/ada");
  t.strictSame(shared(await historyOf([LONG], ada)), [false], "erased");
});

t.test("refuses and records a repeated history as it does a new one", async (t) => {
  const calls = [{ type: "function", function: { name: "find", arguments: "{}" } }];
  const call = JSON.stringify({ role: "assistant", tool_calls: calls });
  const open = async (messages, subject) => {
    const held = `"providerHistory":{"format":"openai-chat","messages":[${messages.join(",")}]}`;
    const text = `{${held},"brief":"Hi","subject":"${subject}","now":"2026-03-03T09:00:00Z"}`;
    const { body } = await service.post("/turns", text);
    if (body.defect) return body;
    const { history, input } = (await service.get(`/turns/${body.id}`)).body;
    t.strictSame(input, JSON.parse(text));
    return history;
  };
  const start = [LONG, call, said("user", "More")];
  const tails = [[call], [said("robot", "")], ["7"], [""], Array(10).fill(call)];
  for (const [index, tail] of tails.entries()) {
    await open(start, "warm");
    t.strictSame(await open([...start, ...tail], "warm"), await open([...start, ...tail], `cold ${index}`));
  }
});
