import { LiquidError, Tokenizer, toValue, toValueSync, Value, type Context, type Template } from "liquidjs";
import { Defect, figure } from "../../core/defect.js";
import { jsonSize, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { OutOfTime, withinTime } from "../time-limit.js";
import { contextFor, engine } from "./engine.js";
import { Meter, NotSmall, SMALL_WORK, TooMuchOutput } from "./meter.js";

export function parseTemplate(source: string): Template[] {
  return engine.parse(source);
}

export function parseExpression(source: string): Value {
  const tokenizer = new Tokenizer(source, engine.options.operators);
  const value = new Value(tokenizer.readFilteredValue(), engine);
  tokenizer.skipBlank();
  if (!tokenizer.end()) throw new Error(`unexpected ${JSON.stringify(tokenizer.snapshot())}`);
  return value;
}

/** `path` says where in the definition the source stands. It is parsed when it is first used. */
export function template(source: string, path: string, limits: Limits): (variables: JsonObject) => string {
  if (!/\{[{%]/.test(source)) return () => source;
  return bounded(path, limits, parseTemplate.bind(null, source), (parsed, context, meter) =>
    String(toValueSync(engine.renderer.renderTemplates(parsed, context, meter.emitter()))),
  );
}

export function condition(source: string, path: string, limits: Limits): (variables: JsonObject) => boolean {
  return bounded(path, limits, parseExpression.bind(null, source), (parsed, context) =>
    Boolean(toValue(toValueSync(parsed.value(context)))),
  );
}

const WORK_OF_A_STEP = 16;

function bounded<Parsed, Result>(
  path: string,
  limits: Limits,
  parse: () => Parsed,
  evaluate: (parsed: Parsed, context: Context, meter: Meter) => Result,
): (variables: JsonObject) => Result {
  let kept: Parsed | undefined;
  return (variables) => {
    try {
      const parsed = (kept ??= parse());
      const run = (meter: Meter): Result => evaluate(parsed, contextFor(variables, meter), meter);
      const weight = jsonSize(variables, SMALL_WORK);
      try {
        // One step, such as the start of a loop, may go through all of the variables.
        const meter = new Meter(limits.templateOutput, SMALL_WORK - weight, WORK_OF_A_STEP + weight / 32);
        if (weight < SMALL_WORK) return run(meter);
      } catch (error) {
        if (!(causeOf(error) instanceof NotSmall)) throw error;
      }
      return withinTime(limits.templateMs, () => run(new Meter(limits.templateOutput)));
    } catch (error) {
      throw renderFailed(error, path, limits);
    }
  };
}

function causeOf(error: unknown): unknown {
  return LiquidError.is(error) && error.originalError ? causeOf(error.originalError) : error;
}

function renderFailed(error: unknown, path: string, limits: Limits): Defect {
  const cause = causeOf(error);
  const lead = `The template at ${path} of the definition`;
  if (cause instanceof OutOfTime) {
    const detail = `${lead} passed the ${figure(limits.templateMs)} ms that it may take (templateMs).`;
    return new Defect("render-failed", `${detail} Make it loop over less.`, { limit: "templateMs" });
  }
  if (cause instanceof TooMuchOutput) {
    const detail = `${lead} built more than ${figure(limits.templateOutput)} characters (templateOutput).`;
    return new Defect("render-failed", `${detail} Make it print less.`, { limit: "templateOutput" });
  }
  return new Defect("render-failed", `${lead} failed: ${(error as Error).message}`, {}, { cause: error });
}
