import Fastify from "fastify";
import t from "tap";
import { studioPages } from "../../routes/studio-pages.js";
import { startService } from "../support/service.js";
import { buildStudio } from "./build.js";
import { mockModel, searchCall } from "./mock-model.js";
import { must, register, runTurn, toolRound } from "./notes-app.js";

const adminKey = "an-admin-key-for-this-test-0123456789";
const forChat = { format: "openai-chat", model: "gpt-4o" };

t.test("serves every view and its files with no key, under a strict policy", async (t) => {
  buildStudio();
  const anyone = (await startService(t, { adminKey })).withKey(undefined);
  const page = await anyone.get("/studio");
  t.equal(page.status, 200);
  t.match(
    page.headers["content-security-policy"],
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  t.notMatch(page.headers["content-security-policy"], /unsafe|data:|\*/);
  t.equal(page.headers["cache-control"], "no-cache");
  for (const url of ["/studio/", "/studio/turn?turn=1", "/studio/..%2f..%2fpackage.json", "/studio/%00"]) {
    t.match((await anyone.get(url)).text, "<title>Mullion Studio</title>", url);
  }

  const script = await anyone.get(/src="([^"]+)"/.exec(page.text)[1]);
  t.match(script.headers, { "content-type": /javascript/, "cache-control": /immutable/ });
  t.match(await anyone.get("/studio/assets/gone.js"), { status: 404, headers: { "cache-control": /no-/ } });
  t.equal((await anyone.get("/studio/model")).status, 401);
  t.equal((await anyone.post("/studio/model/answers", { turn: "1" })).status, 401);
});

t.test("says how to build Studio where it is not built", async (t) => {
  const app = Fastify().register(studioPages, { root: `${t.testdir()}/missing` });
  t.match(await app.inject("/studio/run"), { statusCode: 503, body: /npm run build/ });
});

async function withModel(t, replies, endpoint = {}) {
  const model = await mockModel(t, replies);
  const service = await startService(t, { model: { url: model.url, ...endpoint } });
  await register(service);
  return { model, service, ask: (turn) => service.post("/studio/model/answers", { turn }) };
}

t.test("tells whether a model is set, and neither its URL nor its key", async (t) => {
  const { service } = await withModel(t, [], { name: "small", key: "secret" });
  t.strictSame((await service.get("/studio/model")).body, { available: true, name: "small" });
  const without = await startService(t);
  t.strictSame((await without.get("/studio/model")).body, { available: false });
  t.match((await without.post("/studio/model/answers", { turn: "1" })).body, {
    status: 404,
    detail: /--model-url/,
  });
});

t.test("sends a turn's latest window as it is", async (t) => {
  const { model, service, ask } = await withModel(t, [searchCall, { content: "The tram tour." }], {
    key: "secret",
  });
  const turn = await runTurn(service, { ...forChat, rawRequest: true });
  t.strictSame((await ask(turn.id)).body, {
    step: 0,
    content: "",
    toolCalls: toolRound[0].toolCalls,
    message: { role: "assistant", ...searchCall },
    usage: { inputTokens: 200, outputTokens: 9 },
  });
  t.has(model.calls[0], {
    url: "/v1/chat/completions",
    headers: { authorization: "Bearer secret" },
    json: turn.requestJson,
  });

  t.has((await ask(turn.id)).body, { step: 0, message: searchCall }, "asked again, it gives the same answer");
  t.has((await service.get(`/turns/${turn.id}`)).body.modelCalls, [{ step: 0, ending: "complete" }]);

  const step = await must(
    service.post(`/turns/${turn.id}/steps`, { messages: toolRound, rawRequest: false }),
  );
  t.has((await ask(turn.id)).body, { step: 1, content: "The tram tour." });
  t.strictSame(model.calls[1].body, step.request);
});

t.test("asks only the operator's model, and keeps its bill from another's calibration", async (t) => {
  const { model, service, ask } = await withModel(t, [{ content: "Hi" }], { name: "small" });
  const { body } = await ask((await runTurn(service, forChat)).id);
  t.equal(model.calls[0].body.model, "small");
  t.equal(body.usage, undefined);
});

t.test("takes no URL, no body and no other format", async (t) => {
  const { model, service, ask } = await withModel(t, []);
  const { id } = await runTurn(service, forChat);
  t.equal((await service.post("/studio/model/answers", { turn: id, url: model.url })).status, 400);
  t.equal((await service.post("/studio/model/answers", { turn: id, messages: [] })).status, 400);
  t.equal((await ask((await runTurn(service)).id)).body.defect, "format-unsupported");
  t.same(model.calls, []);
});

const FAILURES = [
  [
    "an error",
    (response) => response.writeHead(400).end("secret is out of credit"),
    /answered 400: \[key\] is out/,
  ],
  [
    "a refused key",
    (response) => response.writeHead(401).end("sec…et"),
    /refused the key\. Check MULLION_MODEL_KEY\.$/,
  ],
  ["a redirect", (response) => response.writeHead(307, { location: "/elsewhere" }).end(), /answered 307/],
  ["a page", (response) => response.end("<html>"), /not a chat completion/],
  ["no choices", (response) => response.end('{"choices":[]}'), /not a chat completion/],
  ["too much", (response) => response.end(Buffer.alloc(5 * 1024 * 1024)), /over 4,194,304 bytes/],
  ["a broken connection", (response) => response.destroy(), /could not be reached/],
  ["silence", () => {}, /did not answer within 0.2 s/, 200],
  ["a reply that never ends", (response) => response.write("{"), /did not answer within 0.2 s/, 200],
];

for (const [what, reply, detail, timeoutMs] of FAILURES) {
  t.test(`names the cause when the endpoint gives ${what}`, async (t) => {
    const { service, ask } = await withModel(t, [reply], { key: "secret", timeoutMs });
    t.match((await ask((await runTurn(service, forChat)).id)).body, {
      status: 502,
      defect: "model-unavailable",
      detail,
    });
  });
}
