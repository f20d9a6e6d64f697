import type { TurnRequest } from "../../../schemas/turn.js";
import type { JsonObject } from "../../base/json.js";
import { letOthersRun } from "../../base/pace.js";
import { Defect } from "../../core/defect.js";
import type { Message, ToolSpec } from "../../core/message.js";
import { notFound } from "../../core/not-found.js";
import type { Repair } from "../../core/receipt.js";
import { RecordedWindow, Shelf } from "../../records/unpack.js";
import { openingOf, type Snapshot } from "../../records/window-record.js";
import type { TurnEnds, TurnStore } from "../../store/store.js";
import { type Call, mayTouch } from "../access.js";
import type { Runtime } from "../runtime.js";

const STEPS_A_READ = 50;

/** A turn in the store. Its parts are read when they are asked for. */
export class RecordedTurn {
  readonly opening: RecordedWindow;
  readonly latest: RecordedWindow;
  private readonly shelf: Shelf;

  private constructor(
    readonly stored: TurnEnds,
    private readonly store: TurnStore,
  ) {
    this.shelf = new Shelf(store, stored);
    this.opening = new RecordedWindow(stored.opening, this.shelf);
    this.latest = stored.latestStep === 0 ? this.opening : new RecordedWindow(stored.latest, this.shelf);
  }

  /** `path` is the field that named it, if one did. */
  static async find({ store }: Runtime, id: string, call?: Call, path?: string): Promise<RecordedTurn> {
    const stored = await store.turns.readEnds(id);
    if (!stored || !mayTouch(call, stored.app)) throw notFound("turn", id, [], path);
    return new RecordedTurn(stored, store.turns);
  }

  get seen(): Snapshot {
    return openingOf(this.opening.record).seen;
  }

  /** Oldest first, as far as the one that was the latest when the turn was found. */
  async *steps(afterStep = 0, limit = Infinity): AsyncGenerator<RecordedWindow> {
    const { id, latestStep } = this.stored;
    const last = Math.min(latestStep, afterStep + limit);
    for (let step = afterStep; step < last; step += STEPS_A_READ) {
      if (step > afterStep) await letOthersRun();
      const wanted = Math.min(STEPS_A_READ, last - step);
      const windows =
        step + 1 === latestStep ? [this.stored.latest] : await this.store.readSteps(id, step, wanted);
      if (windows.length < wanted) throw notFound("turn", id);
      for (const window of windows) yield new RecordedWindow(window, this.shelf);
    }
  }

  /** Those that the later steps added. */
  async messagesAfter(step: number): Promise<Message[]> {
    const messages: Message[] = [];
    for await (const window of this.steps(step))
      for (const message of await window.messages()) messages.push(message);
    return messages;
  }

  /** 0 is the opening. */
  async window(step: number): Promise<RecordedWindow> {
    if (step === 0) return this.opening;
    for await (const window of this.steps(step - 1, 1)) return window;
    throw new Defect("not-found", `The turn has no step ${step}: its latest is ${this.stored.latestStep}.`);
  }

  /** The window whose record holds the text of this one's sections. */
  holderOfSections({ record }: RecordedWindow): Promise<RecordedWindow> {
    return this.window(record.sectionsAtStep ?? 0);
  }

  request(): Promise<TurnRequest> {
    return this.opening.parse(this.opening.record.input);
  }

  /** As it was sent, to this turn or to the root turn above it. */
  async scope(): Promise<JsonObject | undefined> {
    return this.stored.parent === undefined ? (await this.request()).scope : this.seen.scope;
  }

  tools(): Promise<ToolSpec[]> {
    return this.opening.parse(openingOf(this.opening.record).tools);
  }

  latestRepairs(): Promise<Repair[]> {
    return this.latest.parse(this.latest.record.repairs);
  }
}
