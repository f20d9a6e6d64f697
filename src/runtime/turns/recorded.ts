import type { TurnRequest } from "../../../schemas/turn.js";
import type { JsonObject } from "../../base/json.js";
import type { Message, ToolSpec } from "../../core/message.js";
import { notFound } from "../../core/not-found.js";
import type { Repair } from "../../core/receipt.js";
import type { TurnStore } from "../../store/store.js";
import { readOwnJson } from "../../request/read-json.js";
import type { Packed } from "../../records/pack.js";
import { join } from "../../base/rope.js";
import { RecordedWindow, Shelf } from "../../records/unpack.js";
import { openingOf, type Snapshot } from "../../records/window-record.js";
import type { Runtime } from "../runtime.js";
import { type Call, mayTouch } from "../access.js";

type StoredTurn = NonNullable<Awaited<ReturnType<TurnStore["read"]>>>;

/** A turn in the store. Its parts are read when they are asked for. */
export class RecordedTurn {
  readonly opening: RecordedWindow;
  readonly steps: readonly RecordedWindow[];

  private constructor(
    readonly stored: StoredTurn,
    shelf: Shelf,
  ) {
    this.opening = new RecordedWindow(stored.opening, shelf);
    this.steps = stored.steps.map((step) => new RecordedWindow(step, shelf));
  }

  /** `path` is the field that named it, if one did. */
  static async find({ store }: Runtime, id: string, call?: Call, path?: string): Promise<RecordedTurn> {
    const stored = await store.turns.read(id);
    if (!stored || !mayTouch(call, stored.app)) throw notFound("turn", id, [], path);
    return new RecordedTurn(stored, new Shelf(store.turns, stored));
  }

  get latest(): RecordedWindow {
    return this.steps.at(-1) ?? this.opening;
  }

  get seen(): Snapshot {
    return openingOf(this.opening.record).seen;
  }

  request(): Promise<TurnRequest> {
    return valueOf(this.opening, this.opening.record.input);
  }

  /** As it was sent, to this turn or to the root turn above it. */
  async scope(): Promise<JsonObject | undefined> {
    return this.stored.parent === undefined ? (await this.request()).scope : this.seen.scope;
  }

  tools(): Promise<ToolSpec[]> {
    return valueOf(this.opening, openingOf(this.opening.record).tools);
  }

  /** The messages that its steps have added. */
  async loop(): Promise<Message[]> {
    const loop: Message[][] = [];
    for (const step of this.steps) loop.push(await valueOf(step, step.record.messages ?? ["[]"]));
    return loop.flat();
  }

  latestRepairs(): Promise<Repair[]> {
    return valueOf(this.latest, this.latest.record.repairs);
  }
}

async function valueOf<Value>(window: RecordedWindow, packed: Packed): Promise<Value> {
  return (await readOwnJson(join(await window.read(packed)))) as Value;
}
