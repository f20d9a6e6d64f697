import fc from "fast-check";
import t from "tap";
import { z } from "zod";
import { checkInSlices, checkShape } from "../../src/request/check-shape.js";
import { TurnRequest } from "../../schemas/turn.js";
import { parseExact, RawJson } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { parseRequest } from "../../src/request/parse-request.js";

const parse = (value, limits = {}) => parseRequest(TurnRequest, value, { ...DEFAULT_LIMITS, ...limits });
const issuesOf = (value) => checkShape(TurnRequest, value).issues;
const times = (count, item) => Array.from({ length: count }, () => item);

t.test("takes null for an optional field as absent, and leaves its input alone", async (t) => {
  const sent = { brief: "Hi", agent: null, budget: { outputTokens: null }, scope: { kept: null } };
  const copy = structuredClone(sent);
  t.strictSame(parse(sent), { brief: "Hi", budget: {}, scope: { kept: null } });
  t.strictSame(sent, copy);
  t.strictSame(parse({ history: [{ role: "assistant", content: null }] }).history, [{ role: "assistant" }]);
  t.strictSame(checkShape(z.strictObject({ a: z.string().nullish() }), { a: null }).value, { a: null });
});

t.test("words each fault for someone who sends JSON", async (t) => {
  const cases = [
    [{ dry_run: true }, "/dry_run", 'Unknown key "dry_run". Did you mean "dryRun"?'],
    [{ sessionId: "s" }, "/sessionId", 'Unknown key "sessionId". Did you mean "session"?'],
    [
      { budget: { output_tokens: 1 } },
      "/budget/output_tokens",
      'Unknown key "output_tokens". Did you mean "outputTokens"?',
    ],
    [
      { documents: [{ text: "", "a/b~": 1 }] },
      "/documents/0/a~1b~0",
      'Unknown key "a/b~". Known keys: title, text.',
    ],
    [{ documents: [{}] }, "/documents/0/text", "Required."],
    [{ documents: [{ text: null }] }, "/documents/0/text", "Expected a string, but got null."],
    [{ documents: {} }, "/documents", "Expected a list, but got an object."],
    [{ memoryWindow: 1.5 }, "/memoryWindow", "Expected a whole number, but got 1.5."],
    [{ memoryWindow: -1 }, "/memoryWindow", "Must be at least 0."],
    [{ agent: "" }, "/agent", "Must not be empty."],
    [{ layout: "Cached" }, "/layout", 'Expected one of "system", "cache". Did you mean "cache"?'],
    [{ scope: [] }, "/scope", "Expected a JSON object."],
    [[], "", "Expected an object, but got a list."],
  ];
  for (const [value, path, message] of cases) t.strictSame(issuesOf(value), [{ path, message }], message);
});

t.test("keeps or refuses __proto__ and constructor, and never drops them", async (t) => {
  const { scope, tags } = parse(JSON.parse('{"scope":{"__proto__":1},"tags":{"constructor":"c"}}'));
  t.equal(JSON.stringify([scope, tags]), '[{"__proto__":1},{"constructor":"c"}]');
  t.match(issuesOf(JSON.parse('{"tags":{"__proto__":"p"}}')), [
    { path: "/tags/__proto__", message: /reserved/ },
  ]);
  t.match(issuesOf(JSON.parse('{"__proto__":{}}')), [{ path: "/__proto__", message: /Unknown key/ }]);
  t.match(issuesOf({ constructor: 1 }), [{ path: "/constructor", message: /Unknown key/ }]);
});

t.test("keeps a large number in a provider's messages and refuses it elsewhere", async (t) => {
  const held = parseExact('{"providerHistory":{"format":"gemini","messages":[{"id":9007199254740993}]}}');
  t.strictSame(parse(held).providerHistory.messages, [{ id: new RawJson("9007199254740993") }]);
  t.throws(() => parse(parseExact('{"scope":{"ids":[1,9007199254740993]}}')), {
    defect: "request-invalid",
    issues: [{ path: "/scope/ids/1", message: /9007199254740993 cannot be held exactly/ }],
  });
  const bare = parseExact('{"providerHistory":{"format":"gemini","messages":[1e999]}}');
  t.throws(() => parse(bare), { issues: [{ path: "/providerHistory/messages/0" }] });
});

t.test("names the limit that is passed, and takes a value at the limit", async (t) => {
  const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
  const cases = [
    ["messages", (n) => ({ history: times(n, { role: "user" }) })],
    ["messages", (n) => ({ providerHistory: { format: "gemini", messages: times(n, {}) } })],
    ["listLength", (n) => ({ documents: times(n, { text: "" }) })],
    ["listLength", (n) => ({ tags: Object.fromEntries(times(n).map((_, i) => [`k${i}`, ""])) })],
    ["nameLength", (n) => ({ session: "s".repeat(n) })],
    ["nameLength", (n) => ({ tags: { ["k".repeat(n)]: "" } })],
    ["nameLength", (n) => ({ tools: [{ name: "t".repeat(n) }] })],
    ["nestingDepth", (n) => ({ scope: nested(n - 1) })],
  ];
  for (const [limit, make] of cases) {
    t.strictSame(parse(make(5), { [limit]: 5 }), make(5));
    t.throws(() => parse(make(6), { [limit]: 5 }), { defect: "too-large", facts: { limit }, detail: limit });
  }
  t.throws(() => parse({ scope: nested(50_000) }), { facts: { limit: "nestingDepth" } });
  t.ok(parse({ scope: { ids: times(9, 1) }, brief: "b".repeat(9) }, { listLength: 5, nameLength: 5 }));
});

t.test("stops at a hundred faults without looking at the rest", async (t) => {
  let checked = 0;
  const Item = z.unknown().refine(() => checked++ < 0);
  const { issues } = checkShape(z.object({ rows: z.array(z.array(Item)) }), {
    rows: times(1000, times(1000, 0)),
  });
  t.equal(issues.length, 100);
  // One row, for its faults and then for their wording. The compiled parser stops at the first each time.
  t.ok(checked <= 2002, `${checked} of a million were checked`);
});

t.test("pauses within a long list, and still applies the rules of what holds it", async (t) => {
  const Rows = z.strictObject({ rows: z.array(z.int()), size: z.int().default(7) });
  t.ok([...checkInSlices(Rows, { rows: times(5000, 1) })].length > 1);
  t.equal(checkShape(Rows, { rows: times(5000, 1) }).value.size, 7);
  const Short = Rows.refine(({ rows }) => rows.length < 5000, { error: "Too many." });
  t.strictSame(checkShape(Short, { rows: times(5000, 1) }).issues, [{ path: "", message: "Too many." }]);
});

t.test("finds the same in a large request as in a small one", async (t) => {
  const message = fc.record(
    {
      role: fc.constantFrom("user", "tool", "robot", null),
      content: fc.constantFrom("text", null, 7),
      toolCalls: fc.constantFrom([], [{ id: "1", name: "n", arguments: "" }], [{}], null),
      tool_call_id: fc.constant("1"),
    },
    { requiredKeys: [] },
  );
  const padding = times(1200, { role: "user", content: "" });
  const sorted = (issues) => issues?.map((issue) => JSON.stringify(issue)).sort();
  const property = fc.property(
    fc.array(message, { maxLength: 3 }),
    fc.constantFrom("a", null, 1),
    (history, agent) => {
      const small = checkShape(TurnRequest, { agent, history });
      const large = checkShape(TurnRequest, { agent, history: [...history, ...padding] });
      const cut = large.value && { ...large.value, history: large.value.history.slice(0, history.length) };
      return (
        JSON.stringify([small.value, sorted(small.issues)]) === JSON.stringify([cut, sorted(large.issues)])
      );
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 150 }));
});
