import { Cache } from "../../base/cache.js";
import { Defect, figure } from "../../core/defect.js";
import type { Model } from "../../core/model.js";
import type { Warning } from "../../core/receipt.js";
import type { Store } from "../../store/store.js";
import { isPlausible, learn, UNCALIBRATED, type Calibration } from "../../tokens/calibration.js";

interface Stored extends Calibration {
  readonly basis: string;
}

/** How long a replica may go without seeing what the others have learned. */
const FRESH_MS = 1000;
const CACHE_BYTES = 8 * 1024 * 1024;
// With its name and its samples.
const BYTES_A_MODEL = 1500;
// Any string is a model's name, and an app's calibrations are read together.
const MODELS_IN_AN_APP = 200;

/** Corrects estimates by the usage that callers report, for each app and model. */
export class Calibrations {
  private readonly byApp: Cache<Map<string, Stored>>;

  constructor(
    private readonly store: Pick<Store, "calibrations">,
    now: () => number,
  ) {
    this.byApp = new Cache({
      maxBytes: CACHE_BYTES,
      freshMs: FRESH_MS,
      now,
      bytesOf: ({ size }) => size * BYTES_A_MODEL,
    });
  }

  async factor(app: string, model: Model): Promise<number> {
    if (model.name === undefined) return 1;
    return calibrationOf((await this.read(app)).get(model.name), model).factor;
  }

  /** Learns from one call. It answers with a warning, and never fails the step, where it could not. */
  async report(app: string, model: Model, raw: number, billed: number): Promise<Warning | undefined> {
    if (model.name === undefined) return undefined;
    const implausible = implausibleUsage(raw, billed);
    if (implausible) return implausible;
    try {
      const byModel = await this.read(app);
      if (byModel.size >= MODELS_IN_AN_APP && !byModel.has(model.name)) {
        return ignored(`this app already calibrates ${MODELS_IN_AN_APP} models, which is the most.`);
      }
      const before = calibrationOf(byModel.get(model.name), model);
      const after = learn(before, { raw, billed });
      if (after === before) return undefined;

      const stored = { ...after, basis: basisOf(model) };
      byModel.set(model.name, stored);
      await this.store.calibrations.put(app, model.name, JSON.stringify(stored));
      // What was read during the write may have missed it.
      if (this.byApp.get(app) !== byModel) this.byApp.delete(app);
      return undefined;
    } catch (error) {
      if (error instanceof Defect && error.defect === "store-unavailable")
        return ignored("the store is busy.");
      throw error;
    }
  }

  private read(app: string): Promise<Map<string, Stored>> {
    return this.byApp.load(app, async () => {
      const rows = await this.store.calibrations.readAll(app);
      return new Map([...rows].map(([name, json]) => [name, JSON.parse(json) as Stored]));
    });
  }
}

// A factor corrects one way of counting text. When an app changes that for a model, it starts afresh.
function basisOf({ tokenizer, textRatio }: Model): string {
  return `${tokenizer} ${textRatio}`;
}

function calibrationOf(stored: Stored | undefined, model: Model): Calibration {
  return stored?.basis === basisOf(model) ? stored : UNCALIBRATED;
}

/** The warning for a report that is too far from the count to be learnt from. */
export function implausibleUsage(raw: number, billed: number): Warning | undefined {
  if (isPlausible({ raw, billed })) return undefined;
  return ignored(
    `${figure(billed)} is too far from the ${figure(raw)} counted. ` +
      "Report the whole input of the last call, cached tokens included.",
  );
}

export function ignored(why: string): Warning {
  return { code: "usage-ignored", message: `usage.inputTokens was not used for calibration: ${why}` };
}
