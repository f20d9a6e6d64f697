import type { Emitter } from "liquidjs";
import { jsonSize, stringifyExact } from "../../base/json.js";

/** A template built more text than it may. */
export class TooMuchOutput extends Error {}

/** A template turned out to be too much work to run without a watchdog. */
export class NotSmall extends Error {}

/** The work, in about the unit of `jsonSize`, that a template may do without a watchdog. */
export const SMALL_WORK = 16_000;

// Filters charge for what they read as well as what they build, and a chain of them reads one text often.
const READS_OF_THE_OUTPUT = 8;

/** Counts what one run of a template does. liquidjs bounds neither its output nor `capture`. */
export class Meter {
  private written = 0;
  private built = 0;

  constructor(
    private readonly mostOutput: number,
    private workLeft = Infinity,
    private readonly workPerStep = 0,
  ) {}

  /** liquidjs calls this, as its time limiter, before each tag and each round of a loop. */
  check(): void {
    this.work(this.workPerStep);
  }

  /** liquidjs calls this, as its memory limiter, before it builds a text or a list. */
  use(size: number): void {
    if (!(size > 0)) return;
    this.built += size;
    if (size > this.mostOutput || this.built > this.mostOutput * READS_OF_THE_OUTPUT)
      throw new TooMuchOutput();
    this.work(size);
  }

  /** Charges for a filter or an operator, which may go through all of its operands. */
  read(operands: unknown): void {
    if (this.workLeft < Infinity) this.work(jsonSize(operands, this.workLeft));
  }

  /** A value as text. Lists and objects are JSON, where liquidjs would give `[object Object]`. */
  print(value: unknown): string {
    if (value === null || value === undefined) return "";
    return typeof value === "object" ? this.json(value) : String(value as string | number | boolean);
  }

  json(value: unknown): string {
    // A list that holds another twice, which holds another twice, is small until it is written out.
    this.use(jsonSize(value, Math.min(this.mostOutput, this.workLeft)));
    return stringifyExact(value ?? null);
  }

  emitter(): Emitter {
    const emitter = {
      buffer: "",
      write: (value: unknown): void => {
        const text = this.print(value);
        this.written += text.length;
        if (this.written > this.mostOutput) throw new TooMuchOutput();
        emitter.buffer += text;
      },
    };
    return emitter;
  }

  private work(amount: number): void {
    this.workLeft -= amount;
    if (this.workLeft < 0) throw new NotSmall();
  }
}

export function meterOf(context: { readonly memoryLimit: unknown }): Meter {
  return context.memoryLimit as Meter;
}
