import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Receipt } from "../../schemas/receipt.js";
import type { Outcome } from "./log.js";

interface Window {
  readonly recorded: boolean;
  readonly receipt: {
    readonly inputTokens: number;
    readonly sections: readonly { readonly id: string; readonly fit: string }[];
    readonly history: Pick<Receipt["history"], "dropped">;
    readonly cache: Pick<Receipt["cache"], "reusedTokens">;
  };
}

let processRegistry: Registry | undefined;

/** Memory, CPU and event loop lag. Their observers cannot be stopped, so a process has one set. */
export function watchProcess(): void {
  if (processRegistry) return;
  processRegistry = new Registry();
  collectDefaultMetrics({ register: processRegistry });
  // These are gauges named as counters, which promtool refuses. Each has a twin with a label.
  for (const kind of ["handles", "requests", "resources"]) {
    processRegistry.removeSingleMetric(`nodejs_active_${kind}_total`);
  }
}

/** No label takes its value from a request or a definition, so the number of series is bounded. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #latency = new Histogram({
    ...this.named("request_duration_seconds", "Time from a request's headers to the end of its answer."),
    labelNames: ["method", "route", "status"],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
  });
  readonly #defects = new Counter({
    ...this.named("defects_total", "Requests that were refused or failed."),
    labelNames: ["defect"],
  });
  readonly #tokens = new Histogram({
    ...this.named("window_input_tokens", "Input tokens of recorded windows."),
    buckets: [500, 2_000, 8_000, 32_000, 128_000, 512_000, 2_000_000],
  });
  readonly #reused = new Counter(
    this.named("window_reused_tokens_total", "Tokens that repeated the start of the window before."),
  );
  readonly #cuts = new Counter({
    ...this.named("section_cuts_total", "Sections that were cut or dropped, by the first part of their id."),
    labelNames: ["section", "fit"],
  });
  readonly #trimmed = new Counter(
    this.named("windows_trimmed_total", "Windows that left out past messages which no summary covers."),
  );

  /** The options that name a metric and register it here. */
  named(name: string, help: string) {
    return { name: `mullion_${name}`, help, registers: [this.#registry] };
  }

  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.named(name, help), collect: () => gauge.set(read()) });
  }

  countRequest({ method, route, status, ms }: Outcome): void {
    this.#latency.observe({ method, route, status }, ms / 1000);
  }

  countDefect(defect: string): void {
    this.#defects.inc({ defect });
  }

  countWindow({ recorded, receipt }: Window): void {
    if (!recorded) return;
    this.#tokens.observe(receipt.inputTokens);
    if (receipt.cache.reusedTokens > 0) this.#reused.inc(receipt.cache.reusedTokens);
    if (receipt.history.dropped > 0) this.#trimmed.inc();
    for (const { id, fit } of receipt.sections) {
      if (fit !== "kept") this.#cuts.inc({ section: id.split(".", 1)[0], fit });
    }
  }

  async text(): Promise<string> {
    return `${await this.#registry.metrics()}${processRegistry ? `\n${await processRegistry.metrics()}` : ""}`;
  }
}
