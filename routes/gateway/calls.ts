import type { FastifyInstance, FastifyReply } from "fastify";
import type { Logger } from "pino";
import { Counter, Histogram } from "prom-client";
import { type GatewayRequest, prepareCall, type ReadyCall, relay } from "../../src/runtime/gateway/index.js";
import { describeError } from "../pipeline/log.js";
import type { Metrics } from "../pipeline/metrics.js";
import type { Traffic } from "../pipeline/traffic.js";
import { callOf, type RouteOptions } from "../route.js";
import { Connection } from "./connection.js";
import { forwardedQuery, readHeaders } from "./headers.js";

export interface CallOptions extends RouteOptions {
  readonly metrics: Metrics;
  readonly traffic: Traffic;
  readonly log: Logger;
}

/** What a call's URL says. */
type Target = Pick<GatewayRequest, "format" | "path" | "model"> & { app: string; agent: string };

/** The handler of every format's calls. */
export function serveCalls(server: FastifyInstance, { runtime, metrics, traffic, log }: CallOptions) {
  const calls = new Counter({
    ...metrics.named("gateway_calls_total", "Calls to upstreams through the gateway, by how they ended."),
    labelNames: ["format", "ending"],
  });
  const unrecorded = new Counter(
    metrics.named("gateway_unrecorded_total", "Those whose end could not be recorded."),
  );
  const waits = new Histogram({
    ...metrics.named("gateway_upstream_wait_seconds", "Time from sending a window to its answer's headers."),
    labelNames: ["format"],
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
  });

  const open = new Map<Connection, Promise<void>>();
  // This runs after the time to drain, and before the store is closed.
  server.addHook("preClose", async () => {
    for (const connection of open.keys()) connection.stop("shutdown");
    await Promise.allSettled(open.values());
  });

  async function prepare(reply: FastifyReply, { app, agent, ...target }: Target): Promise<ReadyCall> {
    const { request } = reply;
    const { headers, body } = request;
    // The request outlives its call, which may take minutes.
    request.body = undefined;
    const { turn, isStored } = readHeaders(headers, runtime.limits);
    const given = {
      ...target,
      turn: { app, agent, ...turn },
      isStored,
      body,
      headers,
      query: forwardedQuery(request),
    };
    const ready = await prepareCall(runtime, given, callOf(request));
    metrics.countWindow(ready.window);
    if (request.tracked) request.tracked.logged = { app, turn: ready.turnId };
    reply.header("mullion-turn", ready.turnId);
    if (ready.step > 0) reply.header("mullion-step", ready.step);
    return ready;
  }

  async function carry(connection: Connection, reply: FastifyReply, target: Target): Promise<void> {
    const { app, format } = target;
    const ready = await prepare(reply, target);
    const { ending, status, waitedMs, fault, recording } = await relay(runtime, ready, connection);
    const refusal = connection.end(ending, fault);
    if (refusal) reply.send(refusal);
    calls.inc({ format, ending });
    if (waitedMs !== undefined) waits.observe({ format }, waitedMs / 1000);

    const error = await recording;
    if (error) unrecorded.inc();
    const line = {
      reqId: reply.request.id,
      app,
      turn: ready.turnId,
      step: ready.step,
      format,
      status,
      ending,
    };
    if (error) log.warn({ ...line, error: describeError(error) }, "model call not recorded");
    else log[ending === "complete" || ending === "client-left" ? "info" : "warn"](line, "model call");
  }

  return (reply: FastifyReply, target: Target): Promise<void> => {
    traffic.stream(reply.request);
    const connection = new Connection(reply);
    const done = carry(connection, reply, target).finally(() => open.delete(connection));
    open.set(connection, done);
    return done;
  };
}
