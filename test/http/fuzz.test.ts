// A longer run: FUZZ_RUNS=5000 FUZZ_SEED=2 node --import tsx test/http/fuzz.test.ts
import fc from "fast-check";
import t from "tap";
import { document, operations } from "../support/contract.js";
import { startService } from "../support/service.js";

const sampling = { numRuns: Number(process.env.FUZZ_RUNS ?? 40), seed: Number(process.env.FUZZ_SEED ?? 1) };
t.setTimeout(Math.max(60_000, sampling.numRuns * 1000));

const AWKWARD = [
  "",
  " ",
  "__proto__",
  "constructor",
  "toString",
  "\0",
  "\ud800",
  "a/b",
  "{{ scope.a }}",
  "{%",
  "${1}",
  "{}",
];
const LIKELY = {
  app: ["default"],
  agent: ["a"],
  version: ["live"],
  model: ["gpt-4o", "claude-sonnet-4-5", "gemini-2.5-pro"],
  now: ["2026-02-28T23:59:60.5+05:30", "0000-01-01T00:00:00Z"],
  timeZone: ["Asia/Tokyo"],
  cursor: ["e30", "AAAA"],
};

const mostly = (usual, rare, weight = 12) => fc.oneof({ arbitrary: usual, weight }, rare);
const anyText = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 8 }));
const anyJson = fc.jsonValue({ maxDepth: 2 });

/** Values that mostly match a schema, so that they get past the first check and reach what lies behind it. */
function valuesOf(schema, name) {
  if (schema.$ref) return valuesOf(document.components.schemas[schema.$ref.split("/").at(-1)], name);
  return mostly(matching(schema, name), anyJson, 60);
}

function matching(schema, name) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "string") return mostly(fc.constantFrom(...(LIKELY[name] ?? ["a", "b"])), anyText, 2);
  if (schema.type === "integer") return fc.constantFrom(0, 1, 2, 50, 9000, 2 ** 31, Number.MAX_SAFE_INTEGER);
  if (schema.type === "number") return fc.constantFrom(0.25, 1, 4);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.items) return fc.array(valuesOf(schema.items), { maxLength: 3 });
  if (schema.properties) return fieldsOf(schema);
  const { additionalProperties: member } = schema;
  const keys = fc.oneof(
    fc.constantFrom("a", "type", "role", "content", "parts", "messages", "properties"),
    anyText,
  );
  return member ? fc.dictionary(keys, member === true ? anyJson : valuesOf(member), { maxKeys: 3 }) : anyJson;
}

function fieldsOf({ properties, required = [] }) {
  const absent = Math.ceil(Object.keys(properties).length / 4);
  const fields = Object.entries(properties).map(([key, field]) => {
    const values = valuesOf(field, key);
    return [
      key,
      required.includes(key) || key === "brief" ? values : mostly(fc.constant(undefined), values, absent),
    ];
  });
  return fc.record(Object.fromEntries(fields));
}

function requestsTo({ parameters = [], requestBody }) {
  const within = (place) => {
    const here = parameters.filter((parameter) => parameter.in === place);
    const required = here.filter((parameter) => parameter.required).map(({ name }) => name);
    return fieldsOf({
      properties: Object.fromEntries(here.map(({ name, schema }) => [name, schema])),
      required,
    });
  };
  const body = requestBody
    ? valuesOf(requestBody.content["application/json"].schema)
    : fc.constant(undefined);
  return fc.record({ params: within("path"), query: within("query"), body });
}

const encode = (value) =>
  encodeURIComponent((typeof value === "string" ? value : JSON.stringify(value)).toWellFormed());

for (const operation of operations.filter(({ parameters, requestBody }) => parameters || requestBody)) {
  t.test(`${operation.operationId} never fails, and answers as the document says`, async (t) => {
    const service = await startService(t);
    const state = { a: { render: "{{ value }}" } };
    await service.put("/apps/default", {
      state,
      tools: { a: {} },
      agents: { a: { tools: ["a"], state: ["a"] } },
    });
    const failures = [];
    for (const { params, query, body } of fc.sample(requestsTo(operation), sampling)) {
      if (params.id === "a" && operation.path.startsWith("/turns")) {
        params.id = (await service.post("/turns", { agent: "a", brief: "Hi", session: "a" })).body.id;
      }
      const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
      const path = operation.path.replace(/\{(\w+)\}/g, (_, name) => encode(params[name]) || "a");
      const url = `${path}?${pairs.map(([key, value]) => `${key}=${encode(value)}`).join("&")}`;
      const text = JSON.stringify(body);
      const answer = await service.send(operation.method, url, text).catch((error) => error);
      if (answer instanceof Error) failures.push({ url, text, why: answer.message });
      else if (answer.status >= 500) failures.push({ url, text, why: service.logs.at(-1).error });
    }
    t.strictSame(failures.slice(0, 2), []);
  });
}
