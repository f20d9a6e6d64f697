import type { ZodTypeProvider } from "@fastify/type-provider-zod";
import Fastify, { type FastifyInstance } from "fastify";
import { type Logger, pino } from "pino";
import { appRoutes } from "../routes/apps.js";
import { gatewayRoutes } from "../routes/gateway.js";
import { operationRoutes } from "../routes/operations.js";
import { type Auth, guardRoutes } from "../routes/pipeline/access.js";
import { readBodies } from "../routes/pipeline/body.js";
import { HEADER_BYTES, refuseConnection, refuseUnknownRoutes, sendError } from "../routes/pipeline/errors.js";
import { logRequest, outcomeOf, requestIds } from "../routes/pipeline/log.js";
import { Metrics } from "../routes/pipeline/metrics.js";
import { type Capacity, DEFAULT_CAPACITY, sweepMs, Traffic } from "../routes/pipeline/traffic.js";
import { validateRequests } from "../routes/pipeline/validation.js";
import { collectOperations, referenceRoutes } from "../routes/reference.js";
import { replayRoutes } from "../routes/replays.js";
import { sessionRoutes } from "../routes/sessions.js";
import { type ModelEndpoint, studioRoutes } from "../routes/studio.js";
import { subjectRoutes } from "../routes/subjects.js";
import { tokenRoutes } from "../routes/tokens.js";
import { turnRoutes } from "../routes/turns.js";
import { usageRoutes } from "../routes/usage.js";
import type { Runtime } from "./runtime/runtime.js";

export interface AppOptions {
  readonly runtime: Runtime;
  /** `local` unless given. */
  readonly auth?: Auth;
  readonly capacity?: Partial<Capacity>;
  /** Nothing is logged without one. */
  readonly log?: Logger;
  readonly model?: ModelEndpoint;
}

/** The service, not yet listening. Closing it lets requests finish and leaves the runtime open. */
export function buildApp(options: AppOptions): FastifyInstance {
  const { runtime, auth = { mode: "local" }, log = pino({ enabled: false }), model } = options;
  const capacity = { ...DEFAULT_CAPACITY, ...options.capacity };

  const metrics = new Metrics();
  const traffic = new Traffic(capacity, (tracked) => {
    const outcome = outcomeOf(tracked);
    metrics.countRequest(outcome);
    if (tracked.defect) metrics.countDefect(tracked.defect);
    logRequest(log, tracked, outcome);
  });
  metrics.gauge("requests_in_flight", "Requests being served.", () => traffic.requests);
  metrics.gauge("streams_in_flight", "Calls that are waiting on a model.", () => traffic.streams);
  metrics.gauge("body_bytes_in_flight", "Bytes in the bodies of requests being served.", () => traffic.bytes);

  const app = Fastify({
    // Fastify's own lines hold URLs and the messages of errors, and those hold users' text.
    logger: false,
    genReqId: requestIds(),
    requestTimeout: capacity.transferMs,
    http: {
      maxHeaderSize: HEADER_BYTES,
      requestTimeout: capacity.transferMs,
      connectionsCheckingInterval: sweepMs(capacity),
      requireHostHeader: false,
    },
    // A name that is too long should meet the limit nameLength, not a 404.
    routerOptions: { maxParamLength: HEADER_BYTES },
    return503OnClosing: false,
    forceCloseConnections: true,
    // This also times the hook that drains, which has its own deadline.
    pluginTimeout: 0,
    frameworkErrors: (error, request, reply) => {
      traffic.track(request, reply);
      sendError(error, request, reply);
    },
    clientErrorHandler: (error, socket) => {
      const { status, defect } = refuseConnection(error, socket) ?? {};
      if (!defect) return;
      metrics.countDefect(defect);
      log.info({ status, defect, code: error.code }, "connection refused");
    },
  }).withTypeProvider<ZodTypeProvider>();
  // Node would answer an unknown Expect header with a bare 417. HTTP lets a server ignore it.
  app.server.on("checkExpectation", (request, response) => app.server.emit("request", request, response));

  traffic.watch(app);
  guardRoutes(app, runtime, auth);
  readBodies(app, { ...capacity, ...runtime.limits }, traffic);
  validateRequests(app, runtime.limits);
  app.setErrorHandler(sendError);
  refuseUnknownRoutes(app);

  const operations = collectOperations(app);

  app.register(turnRoutes, { runtime, metrics });
  app.register(gatewayRoutes, { runtime, metrics, traffic, log });
  app.register(appRoutes, { runtime });
  app.register(sessionRoutes, { runtime });
  app.register(subjectRoutes, { runtime });
  app.register(replayRoutes, { runtime });
  app.register(tokenRoutes, { runtime });
  app.register(usageRoutes, { runtime });
  app.register(operationRoutes, { runtime, metrics });
  app.register(referenceRoutes, { operations, keys: auth.mode === "keys" });
  app.register(studioRoutes, { runtime, model });
  return app;
}
