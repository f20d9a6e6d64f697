import { Ajv2020 } from "ajv/dist/2020.js";
import t from "tap";
import { providerFor } from "../../src/providers/index.js";
import { faultsIn } from "../support/provider-rules.js";
import { bodyOf, defectOf, FIND, FORMATS, MODELS, modelOf, SCHEMA, user } from "./samples.js";

const text = { type: "string" };
const toolsFor = (format, tools) => providerFor(format).writeTools(tools, modelOf(format));
const accepts = (schema, value) => new Ajv2020({ strict: false }).validate(schema, value);

/** The schema as Anthropic, the strictest, is sent it. Every provider must take its own version. */
function adapted(t, inputSchema) {
  const tools = [{ ...FIND, inputSchema }];
  const before = JSON.stringify(inputSchema);
  for (const format of FORMATS)
    t.strictSame(faultsIn(format, bodyOf(format, [user("Hi")], { tools }), MODELS[format]), []);
  const { items, repairs } = toolsFor("anthropic", tools);
  t.match(repairs, [{ code: "schema-adapted", message: '"find"' }]);
  t.equal(JSON.stringify(inputSchema), before, "the caller's schema is untouched");
  return items[0].input_schema;
}

t.test("leaves a sound schema alone, and data that looks like a schema", async (t) => {
  const inputSchema = {
    type: "object",
    properties: { type: text, items: { default: { type: "array" } }, anyOf: text },
  };
  t.strictSame(toolsFor("anthropic", [{ name: "f", description: "", inputSchema }]), {
    items: [{ name: "f", input_schema: inputSchema }],
    repairs: [],
    warnings: [],
  });
});

t.test("states what a schema left unsaid", async (t) => {
  t.strictSame(adapted(t, {}), { type: "object", properties: {} });
  const lists = { type: "object", properties: { a: { anyOf: [{ type: ["array", "null"] }] } } };
  t.strictSame(adapted(t, lists).properties.a.anyOf, [{ type: ["array", "null"], items: {} }]);
});

t.test("mends the empty maps and absent keywords that other languages write", async (t) => {
  const empty = { type: "object", properties: {} };
  t.strictSame(adapted(t, { type: "object", properties: [] }), empty);
  t.strictSame(adapted(t, { type: "object", properties: null, required: null }), empty);
  const inner = { type: "array", items: null, description: null, default: null };
  t.strictSame(
    adapted(t, { type: "object", properties: { required: inner, b: { ...empty, properties: [] } } }),
    {
      type: "object",
      properties: { required: { type: "array", default: null, items: {} }, b: empty },
    },
  );
});

t.test("refuses a map of schemas that is something else", async (t) => {
  for (const inputSchema of [
    { type: "object", properties: 2 },
    { properties: { a: { properties: ["b"] } } },
    { $defs: "none" },
  ]) {
    const defect = defectOf(() => toolsFor("gemini", [{ ...FIND, inputSchema }]));
    t.match(defect, { defect: "format-unsupported", detail: /"find".*(properties|defs) is no object/ });
  }
});

t.test("writes a draft-07 tuple with prefixItems, and follows references into it", async (t) => {
  const pair = { type: "array", items: [text, text], additionalItems: false };
  const properties = { pair, first: { $ref: "#/properties/pair/items/0" } };
  t.strictSame(
    adapted(t, { $schema: "http://json-schema.org/draft-07/schema#", type: "object", properties }),
    {
      type: "object",
      properties: {
        pair: { type: "array", items: false, prefixItems: [text, text] },
        first: { $ref: "#/properties/pair/prefixItems/0" },
      },
    },
  );
});

t.test("a root of alternatives lists the parameters of all of them", async (t) => {
  const anyOf = [
    { properties: { by: { const: "id" }, id: text }, required: ["by", "id"] },
    {
      properties: { by: { const: "name" }, name: { $ref: "#/anyOf/0/properties/id" } },
      required: ["by", "name"],
    },
    { type: "null" },
  ];
  const schema = adapted(t, { description: "Whom.", anyOf });
  t.strictSame(Object.keys(schema.properties), ["by", "id", "name"]);
  t.strictSame(schema.properties.by, { anyOf: [{ const: "id" }, { const: "name" }] });
  t.strictSame(schema.required, ["by"]);
  t.match(schema.description, /^Whom\.\n\nThe arguments must also match this schema: \{"anyOf"/);
  t.ok(accepts(schema, { by: "name", name: "Ada" }));
  t.notOk(accepts(schema, { by: "name", name: 1 }));
});

t.test("a root that refers to its definitions is written out", async (t) => {
  const $defs = {
    node: {
      type: "object",
      properties: { next: { $ref: "#/$defs/node" } },
      required: ["next"],
      additionalProperties: false,
    },
  };
  t.strictSame(adapted(t, { $ref: "#/$defs/node", $defs }), { $defs, ...$defs.node });
  const both = adapted(t, { $defs, allOf: [{ $ref: "#/$defs/node" }, { ...SCHEMA, required: ["query"] }] });
  t.strictSame(
    [Object.keys(both.properties), both.required],
    [
      ["next", "query"],
      ["next", "query"],
    ],
  );
});

t.test("references that loop or double end quickly", async (t) => {
  t.strictSame(adapted(t, { ...SCHEMA, allOf: [{ $ref: "#" }] }).properties, SCHEMA.properties);
  const $defs = { d60: SCHEMA };
  for (let n = 0; n < 60; n++) $defs[`d${n}`] = { anyOf: [1, 2].map(() => ({ $ref: `#/$defs/d${n + 1}` })) };
  t.strictSame(adapted(t, { $defs, $ref: "#/$defs/d0" }).properties, SCHEMA.properties);
});

t.test("a parameter whose name Claude refuses keeps that name, its type and its references", async (t) => {
  const properties = { "ids[]": { type: "integer" }, año: text, year: { $ref: "#/properties/a%C3%B1o" } };
  const inputSchema = { type: "object", properties, required: ["año"], additionalProperties: false };
  const schema = adapted(t, inputSchema);
  t.strictSame(schema.patternProperties, { "^ids\\[\\]$": { type: "integer" }, "^año$": text });
  for (const value of [
    { año: "a", "ids[]": 1, year: "b" },
    { año: 1 },
    { año: "a", year: 1 },
    { año: "a", ids: 1 },
    {},
  ]) {
    t.equal(accepts(schema, value), accepts(inputSchema, value), JSON.stringify(value));
  }
  t.strictSame(toolsFor("openai-chat", [{ ...FIND, inputSchema }]).repairs, []);
});

t.test("refuses, by name, what no provider can be offered", async (t) => {
  for (const inputSchema of [text, { anyOf: [text] }, { $ref: "https://example.com/schema" }]) {
    t.match(
      defectOf(() => toolsFor("gemini", [{ ...FIND, inputSchema }])),
      { defect: "format-unsupported", detail: 'tool "find"' },
    );
  }
});

t.test("refuses a root whose branches would merge without bound", async (t) => {
  const $defs = { d40: SCHEMA };
  for (let n = 0; n < 40; n++) {
    const anyOf = [1, 2].map((least) => ({
      $ref: `#/$defs/d${n + 1}`,
      properties: { query: { minLength: least } },
    }));
    $defs[`d${n}`] = { anyOf };
  }
  const tool = { ...FIND, inputSchema: { $defs, $ref: "#/$defs/d0" } };
  t.match(defectOf(() => toolsFor("gemini", [tool])).detail, "too large to merge");
});
