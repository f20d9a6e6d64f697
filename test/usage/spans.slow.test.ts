import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import t from "tap";
import { startTracing } from "../../src/base/tracing.js";
import { serve } from "../support/command.js";
import { callsTo } from "../support/service.js";
import { startApp } from "../support/turns.js";

const [TRACE, PARENT] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
const traceparent = `00-${TRACE}-${PARENT}-01`;

/** A server on loopback that keeps the bodies it gets. With no `answer`, it never replies. */
async function listen(t, answer) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push({ url: request.url, type: request.headers["content-type"], bytes: await buffer(request) });
    server.emit("body");
    if (answer) response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => (server.closeAllConnections(), server.close()));
  return { url: `http://127.0.0.1:${server.address().port}`, bodies, server };
}

function startWith(t, env) {
  Object.assign(process.env, env);
  const tracing = startTracing(() => {});
  for (const name of Object.keys(env)) delete process.env[name];
  t.teardown(tracing.stop);
  return tracing;
}

// prom-client loads the API package, which does nothing by itself.
await t.test("with no endpoint, or switched off, nothing is loaded", async (t) => {
  startWith(t, {});
  startWith(t, { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1", OTEL_SDK_DISABLED: "true" });
  await (await startApp(t)).open({});
  t.strictSame(
    Object.keys(createRequire(import.meta.url).cache).filter((path) => /@opentelemetry.(?!api)/.test(path)),
    [],
  );
});

await t.test(
  "turns, steps and upstream calls reach a collector under the caller's span, with no user's text",
  async (t) => {
    const collector = await listen(t, {});
    const message = { role: "assistant", content: "SECRET answer" };
    const model = await listen(t, {
      choices: [{ message, finish_reason: "stop" }],
      usage: { prompt_tokens: 12, completion_tokens: 3 },
    });
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_SERVICE_NAME: "shop",
    };
    const server = await serve(t, ["--db", ":memory:", "--upstream", `openai=${model.url}`], { env });
    const calls = callsTo(server.url);
    const post = async (url, body, header = traceparent) =>
      (await calls.post(url, body, { traceparent: header })).body;
    await calls.put("/apps/default", { agents: { help: { prompt: "Help." } } });

    const turn = {
      agent: "help",
      model: "gpt-4o",
      brief: "SECRET",
      subject: "SECRET",
      session: "SECRET",
      tags: { a: "SECRET" },
    };
    const { id } = await post("/turns", turn);
    await post(`/turns/${id}/steps`, {
      messages: [message, { role: "user", content: "SECRET" }],
      usage: { inputTokens: 20 },
    });
    await post(`/turns/${id}/finish`, { usage: { inputTokens: 30, cachedTokens: 10 } });
    await post("/turns", { agent: "SECRET", brief: "Hi" });
    await post("/turns", { brief: "Not sampled" }, traceparent.replace(/01$/, "00"));
    const body = JSON.stringify({ model: "gpt-4o", messages: [{ role: "user", content: "SECRET" }] });
    const headers = { traceparent, "content-type": "application/json" };
    await (
      await fetch(`${server.url}/gateway/default/help/chat/completions`, { method: "POST", headers, body })
    ).text();
    await server.stop();

    t.notMatch(collector.bodies.map(({ bytes }) => String(bytes)).join(), "SECRET");
    const valuesOf = ({ attributes }) =>
      Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
    const exported = collector.bodies.flatMap(({ bytes }) => JSON.parse(bytes).resourceSpans);
    t.has(valuesOf(exported[0].resource), { "service.name": "shop" });
    const spans = exported.flatMap(({ scopeSpans }) => scopeSpans).flatMap((scope) => scope.spans);
    t.ok(spans.every(({ traceId, parentSpanId }) => traceId === TRACE && parentSpanId === PARENT));
    const named = (name) => spans.filter((span) => span.name === name).map(valuesOf);
    t.match(named("mullion.turn"), [
      { "mullion.turn.id": id, "gen_ai.agent.name": "help", "gen_ai.request.model": "gpt-4o" },
      { "error.type": "not-found" },
      { "gen_ai.provider.name": "openai" },
    ]);
    t.equal(named("mullion.turn").length, 3);
    t.match(named("mullion.step"), [{ "mullion.step": 1, "gen_ai.usage.input_tokens": 20 }]);
    t.match(named("mullion.finish"), [
      { "gen_ai.usage.cache_read.input_tokens": 10 },
      { "gen_ai.usage.input_tokens": undefined },
    ]);
    t.match(named("chat gpt-4o"), [{ "gen_ai.operation.name": "chat", "gen_ai.usage.output_tokens": 3 }]);
  },
);

await t.test("a collector that never answers holds up neither turns nor a stop", async (t) => {
  const collector = await listen(t);
  const tracing = startWith(t, {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_TIMEOUT: "3600000",
    OTEL_BSP_EXPORT_TIMEOUT: "3600000",
    OTEL_BSP_SCHEDULE_DELAY: "1",
  });
  const app = await startApp(t);
  await Promise.all([once(collector.server, "body"), app.open({})]);
  t.match(collector.bodies, [{ url: "/v1/traces", type: "application/x-protobuf" }]);
  t.ok((await app.open({})).id);
  await t.resolves(tracing.stop());
});
