import { z } from "zod";
import { Health } from "../schemas/health.js";
import { Caller } from "../schemas/keys.js";
import { Defect } from "../src/core/defect.js";
import type { Metrics } from "./pipeline/metrics.js";
import type { Routes } from "./route.js";

const tags = ["Operations"];
const PING_MS = 2_000;

export const operationRoutes: Routes<{ metrics: Metrics }> = async (app, { runtime, metrics }) => {
  app.get(
    "/healthz",
    {
      config: { access: "open" },
      schema: {
        operationId: "getHealth",
        tags,
        summary: "Check that the process is alive",
        description: "The liveness probe. It does not touch the store.",
        response: { 200: Health },
      },
    },
    () => ({ status: "ok" }),
  );

  // Anyone may probe, so probes share one ping and cannot use up the store's connections.
  let ping: Promise<void> | undefined;
  app.get(
    "/readyz",
    {
      config: { access: "open", defects: ["store-unavailable"] },
      schema: {
        operationId: "getReadiness",
        tags,
        summary: "Check that turns can be served",
        description: "The readiness probe. It fails while the store cannot be reached, and during shutdown.",
        response: { 200: Health },
      },
    },
    async () => {
      ping ??= inTime(runtime.store.ping()).finally(() => (ping = undefined));
      await ping;
      return { status: "ok" };
    },
  );

  app.get(
    "/metrics",
    {
      config: { access: "metrics" },
      schema: {
        operationId: "getMetrics",
        tags,
        summary: "Read metrics",
        description: "Latency, defects, tokens, cuts and cache reuse, in Prometheus's text format.",
        produces: ["text/plain"],
        response: { 200: z.string() },
      },
    },
    async (_request, reply) => {
      reply.type("text/plain; version=0.0.4; charset=utf-8");
      return metrics.text();
    },
  );

  app.get(
    "/caller",
    {
      config: { access: "any" },
      schema: {
        operationId: "getCaller",
        tags,
        summary: "Check a key",
        description: "The role and the app of the key that was sent.",
        response: { 200: Caller },
      },
    },
    (request) => request.caller!,
  );
};

function inTime(ping: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Defect("store-unavailable", "The store is not answering."));
    const timer = setTimeout(giveUp, PING_MS);
    void ping.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
