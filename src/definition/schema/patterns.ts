import type { CodeOptions } from "ajv";
import { RE2JS } from "re2js";
import { OutOfTime, withinTime } from "../time-limit.js";

/** A schema's pattern. Many in use, such as `[\w-.]`, are valid only without the `u` flag. */
export function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

type Test = (text: string) => boolean;

/**
 * The patterns of one schema. JavaScript's engine is the one that JSON Schema specifies and is the faster
 * on nearly all input, but it backtracks. RE2 never does, so it decides where the first has run out of time.
 */
export class Patterns {
  any = false;
  /** Set for the time of one check. A stopped check may leave these broken, so none is kept. */
  private linear: Map<string, Test> | undefined;

  readonly engine: NonNullable<CodeOptions["regExp"]> = Object.assign(
    (pattern: string) => {
      this.any = true;
      const native = toRegExp(pattern);
      // Ajv tells patterns apart by `toString`.
      return { test: (text: string) => this.test(native, text), toString: () => String(native) };
    },
    { code: "patterns" },
  );

  /** Runs a check that may test these patterns. */
  within<T>(ms: number, check: () => T): T {
    if (!this.any) return withinTime(ms, check);
    try {
      return withinTime(ms / 2, check);
    } catch (error) {
      if (!(error instanceof OutOfTime || error instanceof RangeError)) throw error;
      this.linear = new Map();
      return withinTime(ms / 2, check);
    } finally {
      this.linear = undefined;
    }
  }

  private test(native: RegExp, text: string): boolean {
    if (!this.linear) return native.test(text);
    let test = this.linear.get(native.source);
    if (!test) this.linear.set(native.source, (test = linearTest(native)));
    return test(text);
  }
}

// RE2's `\s` and `.` differ from JavaScript's on these characters alone.
const READ_DIFFERENTLY = /[^\S \t\n\f]/;

function linearTest(native: RegExp): Test {
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(native.source));
    const mayDiffer = /\\[sS]|\./.test(native.source);
    return (text) => (mayDiffer && READ_DIFFERENTLY.test(text) ? native : linear).test(text);
  } catch {
    // RE2 has neither lookaround nor back references.
    return (text) => native.test(text);
  }
}
