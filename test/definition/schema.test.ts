import t from "tap";
import { z } from "zod";
import { parseExact, stringifyExact } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { runWhole } from "../../src/base/pace.js";
import { compileSchema as compileInStages } from "../../src/definition/index.js";

const compileSchema = (schema, limits) => runWhole(compileInStages(schema, limits));
const check = (schema, value, limits = {}) => compileSchema(schema, { ...DEFAULT_LIMITS, ...limits })(value);
const pathsOf = (...given) => check(...given).issues?.map(({ path }) => path) ?? [];
const refusedAt = (path, message) => ({ defect: "request-invalid", issues: [{ path, message }] });

t.test("names each faulty field by its own pointer, and never coerces", async (t) => {
  const schema = {
    required: ["a/b"],
    additionalProperties: false,
    properties: { n: { type: "number" }, plan: { enum: ["solo", "teams"] }, in: { required: ["x"] } },
  };
  t.same(check(schema, { n: "1", plan: "free", in: {}, extra: 1 }).issues, [
    { path: "/a~1b", message: "Is required." },
    { path: "/extra", message: "Is not in the schema." },
    { path: "/n", message: "Must be of type number." },
    { path: "/plan", message: 'Must be one of "solo", "teams".' },
    { path: "/in/x", message: "Is required." },
  ]);
});

t.test("applies defaults to a copy", async (t) => {
  const schema = { properties: { tags: { default: ["a"] }, in: { properties: { n: { default: 1 } } } } };
  const value = Object.freeze({ in: Object.freeze({}) });
  check(schema, value).value.tags.push("changed");
  t.strictSame(check(schema, value), { value: { in: { n: 1 }, tags: ["a"] } });
});

t.test("takes any key as an ordinary one", async (t) => {
  t.same(pathsOf({ required: ["constructor", "toString"] }, {}), ["/constructor", "/toString"]);
  t.strictSame(check({ properties: { constructor: { default: "x" } } }, {}).value, { constructor: "x" });
  const schema = JSON.parse('{"properties":{"__proto__":{"type":"string"}},"additionalProperties":false}');
  t.same(pathsOf(schema, JSON.parse('{"__proto__":1}')), ["/__proto__"]);
  t.equal(JSON.stringify(check(schema, JSON.parse('{"__proto__":"a"}')).value), '{"__proto__":"a"}');
  t.same(pathsOf({ enum: [{ valueOf: 1 }] }, { valueOf: 1 }), []);
  t.same(pathsOf({ const: { valueOf: 1 } }, { valueOf: 2 }), [""]);
});

t.test("keeps exact numbers, in a value and in a schema", async (t) => {
  const schema = parseExact('{"properties":{"id":{"type":"integer","maximum":9223372036854775807}}}');
  t.equal(
    stringifyExact(check(schema, parseExact('{"id":9007199254740993}')).value),
    '{"id":9007199254740993}',
  );
  t.same(pathsOf({ multipleOf: 0.01 }, 19.99), []);
  t.same(pathsOf({ multipleOf: 0.01 }, 1234567.89), []);
  t.same(pathsOf({ multipleOf: 0.01 }, 19.995), [""]);
});

t.test("reads the dialect that $schema names", async (t) => {
  for (const $schema of [
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft-07/schema",
  ]) {
    t.same(pathsOf({ $schema, items: [{ type: "string" }] }, [1, 1]), ["/0"]);
  }
  t.same(pathsOf({ prefixItems: [{ type: "string" }] }, [1, 1]), ["/0"]);
  t.throws(() => check({ items: [{}] }, []), refusedAt("/items", /type object/));
  t.throws(() => check({ $schema: "urn:other" }, 1), refusedAt("/$schema", /2020-12/));
});

t.test("refuses a bad schema, with paths into it", async (t) => {
  t.throws(
    () => check({ properties: { a: { pattern: "(" } } }, 1),
    refusedAt("/properties/a/pattern", /group/),
  );
  t.throws(
    () => check({ items: { $ref: "urn:app:elsewhere" } }, 1),
    refusedAt("/items/$ref", /nothing is fetched/),
  );
  t.throws(() => check({ required: "a" }, 1), refusedAt("/required", /array/));
});

t.test("is not fooled by $async, nor upset by a repeated $id or by id", async (t) => {
  t.same(pathsOf({ $async: true, type: "string" }, 1), [""]);
  t.same(pathsOf({ $id: "urn:app:same", type: "string" }, 1), [""]);
  t.same(pathsOf({ $id: "urn:app:same", type: "number", id: "x" }, 1), []);
});

t.test("checks each pattern, as JavaScript reads it", async (t) => {
  const schema = {
    properties: { a: { pattern: "^a$" }, b: { pattern: "^[\\w-.]\\s$" }, c: { pattern: "^\\p{L}$" } },
  };
  t.same(pathsOf(schema, { a: "a", b: "-\u00a0", c: "é" }), []);
  t.same(pathsOf(schema, { a: "b", b: "a", c: "1" }), ["/a", "/b", "/c"]);
  const email = z.toJSONSchema(z.email());
  t.same([pathsOf(email, "ada@example.com"), pathsOf(email, ".ada@example.com").length > 0], [[], true]);
  t.same([pathsOf({ pattern: "^(?!-)(\\w)\\1$" }, "aa"), pathsOf({ pattern: "^(?!-)" }, "-")], [[], [""]]);
});

t.test("decides a pattern that backtracks, or stops it", async (t) => {
  const text = `${"a".repeat(60)}!`;
  t.match(check({ pattern: "^(a+)+$" }, text).issues, [{ message: /Must match/ }]);
  t.same(check({ pattern: "^(a+)+$|!$" }, text), { value: text });
  t.match(check({ pattern: "^(?=(a+)+$)" }, text, { templateMs: 20 }).issues, [{ message: /templateMs/ }]);
});

t.test("finds a repeat among thousands of objects", async (t) => {
  // Comparing each pair would take twenty seconds.
  const limits = { templateMs: 3_000 };
  const items = Array.from({ length: 20_000 }, (_, id) => ({ id, tag: "x" }));
  t.same(pathsOf({ uniqueItems: true }, items, limits), []);
  t.match(check({ uniqueItems: true }, [...items, { tag: "x", id: 0 }], limits).issues, [
    { message: /repeat/ },
  ]);
});

t.test("bounds references", async (t) => {
  const $defs = { d40: { type: "string" } };
  for (let n = 0; n < 40; n++) $defs[`d${n}`] = { allOf: [1, 2].map(() => ({ $ref: `#/$defs/d${n + 1}` })) };
  t.throws(() => check({ $ref: "#/$defs/d0", $defs }, ""), refusedAt("", /schemaNodes/));

  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  const doubling = { allOf: [{ items: { $ref: "#" } }, { items: { $ref: "#" } }] };
  t.same(pathsOf(doubling, nested(5)), []);
  t.match(check(doubling, nested(60), { templateMs: 20 }).issues, [{ message: /templateMs/ }]);
  t.match(check({ allOf: [{ $ref: "#" }] }, 1).issues, [{ message: /without end/ }]);
  t.match(check({}, nested(20_000)).issues, [{ message: /nestingDepth/ }]);
});

t.test("gives up on a schema that would take long to compile", async (t) => {
  const many = (make) => Array.from({ length: 15_000 }, (_, n) => make(n));
  for (const schema of [
    { anyOf: many((n) => ({ const: n })) },
    { dependentRequired: { a: many((n) => `field${n}`) } },
    { allOf: many(() => "not a schema") },
  ]) {
    t.throws(() => check(schema, 1, { templateMs: 20 }), refusedAt("", /1.5 times templateMs/));
  }
  const properties = Object.fromEntries(many((n) => [`p${n}`, { type: "string" }]).slice(0, 400));
  t.doesNotThrow(() => compileSchema({ properties }, { ...DEFAULT_LIMITS, templateMs: 1 }));
});

t.test("compiles a schema once", async (t) => {
  t.equal(compileSchema({ type: "null" }, DEFAULT_LIMITS), compileSchema({ type: "null" }, DEFAULT_LIMITS));
});
