import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import t from "tap";
import { parse } from "yaml";
import { checkAnswer, document, mismatch, operations } from "../support/contract.js";
import { startService } from "../support/service.js";

function* nodesOf(value) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const [key, member] of Object.entries(value)) if (key !== "example") yield* nodesOf(member);
}

const { schemas } = document.components;
const bodyOf = ({ requestBody }) => requestBody?.content["application/json"];

t.test("serves the committed document, and a page of it that loads nothing", async (t) => {
  const service = await startService(t);
  const committed = readFileSync(new URL("../../openapi.yaml", import.meta.url), "utf8");
  // By content, since tap changes how the yaml package quotes a time. The drift check compares the bytes.
  const served = (await service.get("/openapi.yaml")).text;
  t.ok(isDeepStrictEqual(parse(served), parse(committed)), "run: npm run openapi");

  const { text } = await service.get("/docs");
  const anchors = new Set(Array.from(text.matchAll(/ id="([^"]+)"/g), ([, id]) => id));
  const links = Array.from(text.matchAll(/(?:href|src)="([^"]+)"/g), ([, link]) => link);
  t.strictSame(
    links.filter((link) => !anchors.has(link.slice(1))),
    ["data:,", "openapi.yaml", "studio"],
  );
  t.strictSame(
    operations.filter(({ operationId }) => !anchors.has(operationId)),
    [],
  );
});

t.test("has nothing that trips a generated client", async (t) => {
  const nodes = [...nodesOf(document)];
  const refs = new Set(nodes.map(({ $ref }) => $ref));
  t.strictSame(
    Object.keys(schemas).filter((name) => !refs.has(`#/components/schemas/${name}`)),
    [],
    "unused",
  );
  t.strictSame(
    nodes.filter((node) => node.oneOf || node.anyOf || (node.type && "default" in node)),
    [],
  );
  t.equal(document.openapi, "3.0.3");
  t.strictSame(
    [...refs].filter(
      (ref) =>
        ref &&
        !ref
          .split("/")
          .slice(1)
          .reduce((node, key) => node?.[key], document),
    ),
    [],
    "each reference names a component",
  );
  t.equal(schemas.Problem.properties.defect.enum, undefined);
  t.equal(schemas.SectionReceipt.properties.reason.enum, undefined);
  t.equal(schemas.TurnRequest.additionalProperties, false);
  for (const name of ["Turn", "Message", "Receipt"])
    t.equal(schemas[name].additionalProperties, undefined, name);
  t.equal(new Set(operations.map(({ operationId }) => operationId)).size, operations.length);
});

t.test("describes each operation, with examples that match their schemas", async (t) => {
  for (const operation of operations) {
    t.ok(operation.summary && operation.tags.length === 1, operation.operationId);
    const answers = Object.values(operation.responses).flatMap(({ content = {} }) => Object.values(content));
    const examples = [bodyOf(operation) ?? [], answers.filter(({ example }) => example)].flat();
    for (const { schema, example } of examples) t.equal(mismatch(schema, example), undefined);
  }
});

t.test("notices an answer that the document does not describe", async (t) => {
  const answer = (status, body) => () =>
    checkAnswer("GET", "/caller", { status, body, headers: { "content-type": "application/json" } });
  t.throws(answer(200, { role: "run", hash: "…" }), /additional properties/);
  t.throws(answer(200, {}), /required property 'role'/);
  t.throws(answer(201, { role: "run" }), /status is not listed/);
  t.throws(answer(400, {}), /its type is application\/json/);
});
