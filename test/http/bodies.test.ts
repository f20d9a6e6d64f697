import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import t from "tap";
import { operations } from "../support/contract.js";
import { startService } from "../support/service.js";

const service = await startService(t, { limits: { bodyBytes: 100_000 } });
await service.put("/apps/default", {});

const brief = "Grüße für €5";
const json = JSON.stringify({ brief, dryRun: true });
const type = (value) => ({ "content-type": value });

t.test("reads a body as real clients send it", async (t) => {
  const cases = {
    "a byte order mark": [`\ufeff${json}`],
    "a quoted charset": [json, type('Application/JSON; Charset="UTF-8"')],
    "a +json type": [json, type("application/vnd.api+json")],
    "UTF-16, by its mark": [Buffer.from(`\ufeff${json}`, "utf16le")],
    "Windows-1252": [
      Buffer.from(json.replace("€", "\x80"), "latin1"),
      type("application/json;charset=windows-1252"),
    ],
    "UTF-8 that is called ASCII": [json, type("application/json; charset=US-ASCII")],
    "a mark that outranks the header": [`\ufeff${json}`, type("application/json; charset=latin1")],
    gzip: [gzipSync(json), { "content-encoding": "gzip" }],
    deflate: [deflateSync(json), { "content-encoding": "deflate" }],
    brotli: [brotliCompressSync(json), { "content-encoding": "br" }],
    nulls: [{ brief, dryRun: true, agent: null, budget: { contextTokens: null } }],
  };
  for (const [name, [body, headers]] of Object.entries(cases)) {
    t.hasStrict(await service.post("/turns", body, headers), { status: 200, body: { brief } }, name);
  }
});

t.test("says why a body cannot be read", async (t) => {
  const gzip = { "content-encoding": "gzip" };
  const cases = [
    [400, /not valid UTF-8/, Buffer.from(json, "latin1")],
    [400, /not valid UTF-16LE/, Buffer.from(`\ufeff${json}`, "utf16le").subarray(0, -1)],
    [400, /not valid JSON/, '{"brief":'],
    [400, /has no body/, ""],
    [400, /has no body/, undefined],
    [400, /Expected an object, but got null/, "null"],
    [400, /Did you mean "timeZone"/, { brief, time_zone: "UTC" }],
    [400, /not compressed as/, json, gzip],
    [400, /cut short/, gzipSync(json).subarray(0, 20), gzip],
    [413, /bodyBytes, 100,000/, " ".repeat(100_001)],
    [413, /bodyBytes, 100,000/, gzipSync(" ".repeat(20_000_000)), gzip],
    [413, /nestingDepth, 128/, `{"scope":{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}}`],
    [415, /Content-Type: application\/json/, json, type("application/x-www-form-urlencoded")],
    [415, /Content-Type: application\/json/, json, type("json")],
    [415, /charset/, json, type("application/json; charset=klingon")],
    [415, /gzip, deflate or br/, json, { "content-encoding": "constructor" }],
  ];
  for (const [status, detail, body, headers] of cases) {
    t.match(await service.post("/turns", body, headers), { status, body: { detail } }, String(detail));
  }
});

t.test("takes an empty body only where nothing need be said", async (t) => {
  const { id } = (await service.post("/turns", { brief })).body;
  t.equal((await service.post(`/turns/${id}/finish`, "")).status, 200);
  t.equal((await service.delete(`/turns/${id}`, type("application/json"))).status, 204);
  t.equal((await service.put("/apps/default", "")).status, 400);
});

t.test("takes any name in a path or a query", async (t) => {
  for (const session of ["a/b c", "会話?#%+", "__proto__", "constructor", "\0", "s".repeat(256)]) {
    const name = encodeURIComponent(session);
    const { id } = (await service.post("/turns", { brief, session })).body;
    await service.post(`/turns/${id}/finish`);
    t.match((await service.get(`/apps/default/sessions/${name}/messages`)).body.items, [{ content: brief }]);
    t.hasStrict((await service.get(`/turns?session=${name}`)).body.items, [{ id, session }]);
  }
  t.match(await service.get(`/apps/${"a".repeat(257)}`), { status: 413, body: { limit: "nameLength" } });
});

t.test("answers a wrong path, method or query with a defect", async (t) => {
  t.match((await service.post("/turn", "{")).body, { status: 404, defect: "not-found", nearest: ["/turns"] });
  t.match(await service.put("/turns", {}), { status: 405, headers: { allow: "GET, HEAD, POST" } });
  t.match((await service.get("/turns/%E0%A4%A")).body, { status: 400, detail: /Percent-encode/ });
  t.match((await service.get("/turns?sesion=a")).body.detail, /query is not valid.*Did you mean "session"/);
  t.match((await service.get("/turns?limit=many")).body.issues, [{ path: "/limit" }]);
});

t.test("reads a character that spans two slices of a long body", async (t) => {
  const roomy = await startService(t);
  for (const shift of ["", "a", "aa"]) {
    const text = `{"scope":{"a":"${shift}${"€".repeat(360_000)}"},"x":1}`;
    t.match((await roomy.post("/turns", text)).body.issues, [{ path: "/x" }]);
  }
});

t.test("refuses an unknown query key on every route, and does nothing", async (t) => {
  const ours = operations.filter(({ path }) => !path.startsWith("/gateway/"));
  for (const { method, path } of [...ours, { method: "GET", path: "/openapi.yaml" }]) {
    const url = `${path.replace("{step}", "0").replace(/\{\w+\}/g, "default")}?zzzzzz=1`;
    const { status, body } = await service.send(method, url, method.startsWith("P") ? {} : undefined);
    t.match([status, body.issues], [400, [{ path: "/zzzzzz" }]], `${method} ${path}`);
  }
  await service.post("/apps/default/sessions/kept/messages", { messages: [{ role: "user", content: "Hi" }] });
  t.equal((await service.delete("/apps/default/sessions/kept?afterSeq=2")).status, 400);
  t.equal((await service.get("/apps/default/sessions/kept")).status, 200);
  t.strictSame((await service.post("/turns?dry_run=true", { brief })).body.issues, [
    { path: "/dry_run", message: 'Unknown key "dry_run". Send "dryRun" in the body.' },
  ]);
  t.not((await service.get("/studio/turns?app=default")).status, 400, "a page reads its own query");
});
