import type { Model } from "../core/model.js";
import type { Warning } from "../core/receipt.js";
import type { Store } from "../store/store.js";

export class Calibrations {
  constructor(
    readonly store: Store,
    readonly now: () => number,
  ) {}

  factor(_app: string, _model: Model): Promise<number> {
    return Promise.resolve(1);
  }

  report(_app: string, _model: Model, _rawTokens: number, _billed: number): Promise<Warning | undefined> {
    return Promise.resolve(undefined);
  }
}
