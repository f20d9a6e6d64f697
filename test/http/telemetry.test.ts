import { spawnSync } from "node:child_process";
import t from "tap";
import { watchProcess } from "../../routes/pipeline/metrics.js";
import { Defect } from "../../src/core/defect.js";
import { needs } from "../support/needs.js";
import { startService } from "../support/service.js";

const traceparent = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";

t.test("logs one line a request, and carries traceparent into it and the record", async (t) => {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const { body, headers } = await service.post(
    "/turns",
    { brief: "Hi" },
    { traceparent, "x-request-id": "r-1" },
  );
  t.equal(headers["x-request-id"], "r-1");
  t.equal((await service.get(`/turns/${body.id}`)).body.traceparent, traceparent);
  const lines = service.logs.filter(({ reqId }) => reqId === "r-1");
  t.equal(lines.length, 1);
  t.hasStrict(lines[0], { method: "POST", route: "/turns", status: 201, turn: body.id, traceparent });

  for (const bad of [
    "nonsense",
    `${traceparent}-more`,
    traceparent.replace(/-\w{32}/, `-${"0".repeat(32)}`),
  ]) {
    const { id } = (await service.post("/turns", { brief: "Hi" }, { traceparent: bad })).body;
    t.equal((await service.get(`/turns/${id}`)).body.traceparent, undefined, bad);
  }
});

t.test("keeps text, names and keys out of logs and metrics, even through errors", async (t) => {
  const service = await startService(t, { adminKey: "SECRET-key" });
  service.app.get("/broken", () => {
    throw new TypeError("SECRET\n    at SECRET (a frame in the message)", { cause: new Error("SECRET") });
  });
  await service.put("/apps/default", {});
  await service.post(
    "/turns",
    { brief: "SECRET", session: "SECRET", subject: "SECRET" },
    { "idempotency-key": "SECRET" },
  );
  await service.post("/turns", { SECRET: 1 });
  await service.post("/turns", "SECRET");
  await service.withKey("SECRET-wrong").get("/turns");
  for (const url of [
    "/turns?subject=SECRET",
    "/apps/default/subjects/SECRET/memory",
    "/SECRET",
    "/turns/SECRET%",
  ]) {
    await service.get(url);
  }
  const broken = await service.get("/broken");
  t.match(broken.body, { status: 500, defect: "internal", detail: broken.headers["x-request-id"] });

  const metrics = (await service.get("/metrics")).text;
  t.match(service.logs.find(({ status }) => status === 500).error, {
    type: "TypeError",
    stack: [/telemetry\.test/],
  });
  t.equal(service.logs.filter(({ route }) => route !== "/metrics").length, 10);
  t.notMatch(JSON.stringify(service.logs) + metrics + broken.text, "SECRET");
});

t.test("is alive but not ready while the store is away", async (t) => {
  const service = await startService(t);
  const restore = t.capture(service.runtime.store, "ping", async () => {
    throw new Defect("store-unavailable", "Away.");
  }).restore;
  t.match(await service.get("/readyz"), { status: 503, headers: { "retry-after": "1" } });
  t.equal((await service.get("/healthz")).status, 200);
  restore();
  t.equal((await service.get("/readyz")).status, 200);
});

t.test("counts latency, defects, tokens, cuts and cache reuse", async (t) => {
  watchProcess();
  const service = await startService(t);
  await service.put("/apps/default", {
    state: { notes: { render: "{{ value }}" } },
    agents: { a: { state: ["notes"] } },
  });
  const turn = {
    agent: "a",
    brief: "Hi",
    session: "s",
    layout: "cache",
    state: { notes: "word ".repeat(500) },
  };
  const receipts = [];
  for (let round = 0; round < 2; round++) receipts.push((await service.post("/turns", turn)).body.receipt);
  await service.post("/turns", { ...turn, dryRun: true });
  await service.post("/turns", { ...turn, agent: "b" });

  const { text } = await service.get("/metrics");
  const lines = [
    'request_duration_seconds_count{method="POST",route="/turns",status="201"} 2',
    'defects_total{defect="not-found"} 1',
    `window_input_tokens_sum ${receipts[0].inputTokens + receipts[1].inputTokens}`,
    `window_reused_tokens_total ${receipts[1].cache.reusedTokens}`,
    'section_cuts_total{section="render",fit="cut"} 2',
  ];
  t.ok(receipts[1].cache.reusedTokens > 0);
  for (const line of lines) t.match(text, `\nmullion_${line}\n`, line);

  t.test(
    "in a form that promtool accepts",
    needs(!spawnSync("promtool", ["--version"]).error, "promtool"),
    async (t) => {
      const { status, stderr } = spawnSync("promtool", ["check", "metrics"], {
        input: text,
        encoding: "utf8",
      });
      t.strictSame({ status, stderr }, { status: 0, stderr: "" });
    },
  );
});
