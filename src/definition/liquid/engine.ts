import { CaptureTag, Context, defaultOperators, Liquid, type Operators } from "liquidjs";
import { RawJson, type JsonObject } from "../../base/json.js";
import { safeFilters } from "./filters.js";
import { meterOf, type Meter } from "./meter.js";

type Operator = (...operands: unknown[]) => boolean;

// An exact number is compared by its digits with another or with a text, and by its size otherwise.
const operators: Operators = Object.fromEntries(
  Object.entries(defaultOperators).map(([name, operator]) => [
    name,
    (...given: unknown[]) => {
      const context = given.pop() as Context;
      meterOf(context).read(given);
      const operands = given.map((operand) => {
        if (!(operand instanceof RawJson)) return operand;
        return /^[<>]/.test(name) ? Number(operand.json) : operand.json;
      });
      return (operator as Operator)(...operands, context);
    },
  ]),
);

class MeteredCapture extends CaptureTag {
  override *render(context: Context): Generator<unknown, void, string> {
    const text = yield this.liquid.renderer.renderTemplates(
      this.templates,
      context,
      meterOf(context).emitter(),
    );
    (context.bottom() as Record<string, unknown>)[this.variable] = text;
  }
}

export const FILE_TAGS = ["include", "render", "layout", "block"];

/** Liquid with no files, no clock and no randomness, that gives the same text on every machine. */
export const engine = new Liquid({
  templates: {},
  jsTruthy: true,
  strictFilters: true,
  ownPropertyOnly: true,
  locale: "en-US",
  timezoneOffset: 0,
  preserveTimezones: true,
  operators,
});

for (const tag of FILE_TAGS) delete engine.tags[tag];
engine.registerTag("capture", MeteredCapture);
engine.unregisterFilter("sample");
for (const [name, filter] of safeFilters()) engine.registerFilter(name, filter);

type Limiters = NonNullable<ConstructorParameters<typeof Context>[3]>;

export function contextFor(variables: JsonObject, meter: Meter): Context {
  const limiters = { memoryLimit: meter, renderLimit: meter, liquid: engine } as unknown as Limiters;
  // `increment` writes to the object that it is given.
  return new Context({ ...variables }, engine.options, { sync: true }, limiters);
}
