import { LRUCache } from "lru-cache";
import { Defect, figure } from "../core/defect.js";
import type { Model } from "../core/model.js";
import type { Warning } from "../core/receipt.js";
import type { Store } from "../store/store.js";
import { isPlausible, learn, UNCALIBRATED, type Calibration } from "../tokens/calibration.js";

/** One app's calibrations, by `keyOf` their model. */
interface Snapshot {
  readonly readAt: number;
  readonly byModel: Promise<Map<string, Calibration>>;
}

/** How long a replica may go without seeing what the others have learned. */
const FRESH_MS = 1000;
const CACHED_APPS = 256;
// Any string is a model's name, and an app's calibrations are read together.
const MODELS_IN_AN_APP = 200;

/** Corrects estimates by the usage that callers report, for each app and model. */
export class Calibrations {
  private readonly snapshots = new LRUCache<string, Snapshot>({ max: CACHED_APPS });

  constructor(
    private readonly store: Pick<Store, "calibrations">,
    private readonly now: () => number,
  ) {}

  async factor(app: string, model: Model): Promise<number> {
    if (model.name === undefined) return 1;
    return calibrationIn(await this.read(app), model).factor;
  }

  /** Learns from one call. It answers with a warning, and never fails the step, where it could not. */
  async report(app: string, model: Model, raw: number, billed: number): Promise<Warning | undefined> {
    if (model.name === undefined) return undefined;
    if (!isPlausible({ raw, billed })) {
      return ignored(
        `${figure(billed)} is too far from the ${figure(raw)} counted. ` +
          "Report the whole input of the last call, cached tokens included.",
      );
    }
    try {
      const byModel = await this.read(app);
      const key = keyOf(model);
      if (byModel.size >= MODELS_IN_AN_APP && !byModel.has(key)) {
        return ignored(`this app already calibrates ${MODELS_IN_AN_APP} models, which is the most.`);
      }
      const before = calibrationIn(byModel, model);
      const after = learn(before, { raw, billed });
      if (after === before) return undefined;

      byModel.set(key, after);
      await this.store.calibrations.put(app, key, JSON.stringify(after));
      // A snapshot that was read during the write may have missed it.
      if ((await this.snapshots.get(app)?.byModel) !== byModel) this.snapshots.delete(app);
      return undefined;
    } catch (error) {
      if (error instanceof Defect && error.defect === "store-unavailable")
        return ignored("the store is busy.");
      throw error;
    }
  }

  private read(app: string): Promise<Map<string, Calibration>> {
    const now = this.now();
    const cached = this.snapshots.get(app);
    if (cached && Math.abs(now - cached.readAt) < FRESH_MS) return cached.byModel;

    const byModel = this.store.calibrations
      .readAll(app)
      .then((rows) => new Map([...rows].map(([key, json]) => [key, JSON.parse(json) as Calibration])));
    this.snapshots.set(app, { readAt: now, byModel });
    byModel.catch(() => this.snapshots.delete(app));
    return byModel;
  }
}

// Samples say nothing of counts that are made another way, so a changed row starts afresh.
function keyOf(model: Model): string {
  return `${model.countKey} ${model.name}`;
}

function calibrationIn(byModel: ReadonlyMap<string, Calibration>, model: Model): Calibration {
  return byModel.get(keyOf(model)) ?? UNCALIBRATED;
}

function ignored(why: string): Warning {
  return { code: "usage-ignored", message: `usage.inputTokens was not used for calibration: ${why}` };
}
