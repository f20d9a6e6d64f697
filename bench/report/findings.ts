import type { Measured } from "../measure/rounds.js";

export type Row = Readonly<Record<string, string | number>>;

export interface Table {
  readonly title: string;
  readonly rows: readonly Row[];
  readonly notes?: readonly string[];
}

export interface Target {
  readonly work: string;
  readonly measured: number;
  readonly bound: "at least" | "at most";
  readonly target: number;
  readonly met: boolean;
}

export interface Findings {
  readonly tables: Table[];
  readonly targets: Target[];
}

export function atLeast(target: number, work: string, measured: number): Target {
  return { work, measured, bound: "at least", target, met: measured >= target };
}

export function atMost(target: number, work: string, measured: number): Target {
  return { work, measured, bound: "at most", target, met: measured <= target };
}

export function latencyRow({ name, p50, p99, cpuMs, jobs }: Measured): Row {
  return { name, "p50 ms": p50, "p99 ms": p99, "CPU ms": cpuMs, samples: jobs };
}

export function loadRow({ name, perSecond, p50, p99, cpuMs, clientCpuMs, bytes }: Measured): Row {
  return {
    name,
    "a second": perSecond,
    "p50 ms": p50,
    "p99 ms": p99,
    "server CPU ms": cpuMs,
    "client CPU ms": clientCpuMs,
    "reply kB": bytes / 1000,
  };
}
