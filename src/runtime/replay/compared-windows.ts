import { digest } from "../../base/fingerprint.js";
import { letOthersRun } from "../../base/pace.js";
import { Defect, type DefectName } from "../../core/defect.js";
import type { ReceiptHead } from "../../core/receipt.js";
import { type Mark, measureReuse } from "../../core/reuse.js";
import type { RecordedWindow } from "../../records/unpack.js";
import { findModel } from "../../tokens/models.js";
import type { Version } from "../../window/plan.js";
import { segmentsOf } from "../../window/segments.js";
import type { Runtime } from "../runtime.js";
import { unrecordedAnswer } from "../turns/answer.js";
import type { RecordedTurn } from "../turns/recorded.js";
import { modelRowsOf } from "../usage/record-call.js";
import type { SentWindow } from "../usage/window-cost.js";
import type { Window } from "./content.js";
import { readWindow } from "./diff.js";
import { reassembleWindows } from "./reassemble.js";

/** One side of a replay's comparison, at one step. Its content is written out only where it is asked for. */
export interface ComparedWindow extends Pick<SentWindow, "plan"> {
  readonly receipt: ReceiptHead;
  readonly marks: readonly Mark[];
  content(): Promise<Window>;
  /** For an opening: the tokens that repeat the start of the session's window before. */
  reuseAfter(previous: readonly Mark[]): number;
}

/** These say nothing about the candidate, so they fail the replay and are not counted against a turn. */
const FAULTS_OF_THE_SERVICE: ReadonlySet<DefectName> = new Set(["overloaded", "store-unavailable"]);

/** A turn's windows under a version, as far as the defect that refuses one. */
export async function* windowsUnder(
  runtime: Runtime,
  turn: RecordedTurn,
  version: Version,
): AsyncGenerator<ComparedWindow | Defect, undefined> {
  try {
    for await (const reply of reassembleWindows(runtime, turn, { version })) {
      // On SQLite no await here waits for I/O, so without this a page would hold the thread to its end.
      await letOthersRun();
      const { window, receipt } = reply;
      yield {
        plan: window.inputs.plan,
        receipt,
        marks: window.trace.marks,
        content: async () => unrecordedAnswer(reply).toData() as Window,
        reuseAfter(previous) {
          const comparison = {
            previous,
            current: segmentsOf(window, 0),
            evicted: false,
            folded: false,
            sameTurn: false,
          };
          return Math.min(
            Math.round(measureReuse(comparison, digest).tokens * receipt.calibration),
            receipt.inputTokens,
          );
        },
      };
    }
  } catch (error) {
    if (!(error instanceof Defect) || FAULTS_OF_THE_SERVICE.has(error.defect)) throw error;
    yield error;
  }
}

/** A record does not say how long its cache was to last, so `settings` are the other side's. */
export async function asRecorded(
  runtime: Runtime,
  turn: RecordedTurn,
  { record: { target, receipt, marks }, stored }: RecordedWindow,
  settings: SentWindow["plan"]["settings"],
): Promise<ComparedWindow> {
  const rows = await modelRowsOf(runtime, turn.stored);
  const model = findModel(target.model, rows, target.format === "messages" ? undefined : target.format);
  return {
    plan: { model, target, settings },
    receipt,
    marks,
    content: () => readWindow(runtime, turn.stored.id, stored.step),
    reuseAfter: () => receipt.cache.reusedTokens,
  };
}
