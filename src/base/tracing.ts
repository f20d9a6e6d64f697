/** OpenTelemetry spans. They are set up by a process's variables, so a process has one exporter. */
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Api from "@opentelemetry/api";

export type Attributes = Api.Attributes;

export interface Span {
  set(attributes: Attributes): void;
  /** `type` is a code of ours. An error's message may quote a user, so none is exported. */
  fail(type: string): void;
}

interface Tracing {
  readonly api: typeof Api;
  readonly tracer: Api.Tracer;
  readonly shutdown: () => Promise<void>;
  users: number;
}

let tracing: Tracing | undefined;

const EXPORTERS = new Map([
  ["http/protobuf", "@opentelemetry/exporter-trace-otlp-proto"],
  ["http/json", "@opentelemetry/exporter-trace-otlp-http"],
]);
// A collector that is down must not hold up a stop.
const LAST_EXPORT_MS = 1000;

/** Exports spans until the last caller stops. With no endpoint it does nothing, and loads nothing. */
export function startTracing(onError: (error: unknown) => void): { stop(): Promise<void> } {
  const own = (tracing ??= connect(process.env, onError));
  if (own) own.users++;
  return {
    async stop() {
      if (!own || --own.users > 0) return;
      tracing = undefined;
      await Promise.race([own.shutdown().catch(onError), sleep(LAST_EXPORT_MS, undefined, { ref: false })]);
    },
  };
}

function connect(env: NodeJS.ProcessEnv, onError: (error: unknown) => void): Tracing | undefined {
  const setting = (name: string) =>
    env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || env[`OTEL_EXPORTER_OTLP_${name}`];
  const isOff =
    env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || !(env.OTEL_TRACES_EXPORTER || "otlp").includes("otlp");
  if (isOff || !setting("ENDPOINT")) return undefined;
  const exporterPackage = EXPORTERS.get(setting("PROTOCOL") || "http/protobuf");
  if (!exporterPackage) {
    onError(
      new Error("No spans are exported: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json."),
    );
    return undefined;
  }

  const require = createRequire(import.meta.url);
  const sdk = require("@opentelemetry/sdk-trace-base") as typeof import("@opentelemetry/sdk-trace-base");
  const resources = require("@opentelemetry/resources") as typeof import("@opentelemetry/resources");
  const { OTLPTraceExporter } = require(
    exporterPackage,
  ) as typeof import("@opentelemetry/exporter-trace-otlp-proto");
  const exporter = new OTLPTraceExporter();
  const reporting: typeof exporter.export = (spans, done) =>
    exporter.export(spans, (result) => {
      if (result.error)
        onError(new Error("Spans could not be exported. Check the OTLP endpoint.", { cause: result.error }));
      done(result);
    });
  // It is not registered, so a program that embeds Mullion keeps its own.
  const provider = new sdk.BasicTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes({ "service.name": "mullion" }))
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new sdk.BatchSpanProcessor({ export: reporting, shutdown: () => exporter.shutdown() })],
  });
  const api = require("@opentelemetry/api") as typeof Api;
  return { api, tracer: provider.getTracer("mullion"), shutdown: () => provider.shutdown(), users: 0 };
}

export interface SpanStart {
  readonly name: string;
  /** A valid W3C header. */
  readonly traceparent?: string;
  /** For a call to another service. */
  readonly isClient?: boolean;
}

/** Runs work as a span. Where none are exported the work is given none, and so builds no attributes. */
export function traced<Result>(start: SpanStart, work: (span?: Span) => Promise<Result>): Promise<Result> {
  if (!tracing) return work();
  const { api, tracer } = tracing;
  const [, traceId = "", spanId = "", flags = ""] = start.traceparent?.split("-") ?? [];
  const parent = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  const kind = start.isClient ? api.SpanKind.CLIENT : api.SpanKind.SERVER;
  const span = tracer.startSpan(start.name, { kind }, api.trace.setSpanContext(api.ROOT_CONTEXT, parent));
  const fail = (type: string): void =>
    void span.setAttribute("error.type", type).setStatus({ code: api.SpanStatusCode.ERROR });
  return work({ set: (attributes) => void span.setAttributes(attributes), fail })
    .catch((error: unknown) => {
      fail((error as { defect?: string } | undefined)?.defect ?? "_OTHER");
      throw error;
    })
    .finally(() => span.end());
}
