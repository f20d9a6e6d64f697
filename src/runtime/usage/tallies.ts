import { setTimeout as sleep } from "node:timers/promises";
import { letOthersRun } from "../../base/pace.js";
import { Defect } from "../../core/defect.js";
import type { Share, StoredTally, TallyNote, TallySource, TallyWrite } from "../../store/contract/usage.js";
import type { Runtime } from "../runtime.js";
import { unlessDeleted } from "../unless-deleted.js";
import { wordsOf } from "./brief-words.js";
import { marksOf, sharesOf, type Tallied, type Tally } from "./tally.js";
import { tallyOpening, tallyTurn } from "./tally-turn.js";

export const TALLY_EVERY_MS = 1000;
const TURNS_A_BATCH = 128;
const PATIENCE_MS = 20_000;
const RETRY_MS = 20;
const WORK_MS = 10;

function parseTally(json: string | undefined): Tally | undefined {
  return json === undefined ? undefined : (JSON.parse(json) as Tally);
}

/** The tallies of these turns as they now stand, in order. It writes nothing. A turn that is gone has none. */
export async function currentTallies(
  runtime: Runtime,
  ids: readonly string[],
): Promise<(Tally | undefined)[]> {
  const current = await runtime.store.usage.readCurrent(ids);
  const renewed = new Map<string, Tally | undefined>();
  const behind = ids.filter((_, at) => current[at] === undefined);
  for await (const { source, before, after } of renewEach(runtime, behind)) {
    renewed.set(source.turnId, source.changes === 0 ? before : after?.tally);
  }
  return ids.map((id, at) => parseTally(current[at]) ?? renewed.get(id));
}

/** One batch, for work in the background. Answers whether more may remain. */
export async function tallySome(runtime: Runtime): Promise<boolean> {
  const notes = await runtime.store.usage.listUntallied("", TURNS_A_BATCH);
  const left = await tallyBatch(runtime, notes);
  // Any that remain were tallied by another replica, and hold a user's brief.
  if (notes.length < TURNS_A_BATCH) runtime.newTallies.clear();
  return left.length < notes.length && notes.length === TURNS_A_BATCH;
}

/** Resolves once totals and marks hold every write that was answered before it was called. */
export async function tallyAll(runtime: Runtime): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let after: string | undefined = ""; after !== undefined;) {
    const notes = await runtime.store.usage.listUntallied(after, TURNS_A_BATCH);
    for (let left = notes; left.length > 0; await (left.length > 0 ? sleep(RETRY_MS) : letOthersRun())) {
      if (performance.now() > deadline) {
        const detail =
          "Many turns are still being counted, as after an upgrade or a large deletion. Try again shortly.";
        throw new Defect("store-unavailable", detail);
      }
      left = await tallyBatch(runtime, left);
    }
    after = notes[TURNS_A_BATCH - 1]?.turnId;
  }
}

/** Answers the turns that are still behind. */
async function tallyBatch(runtime: Runtime, notes: readonly TallyNote[]): Promise<TallyNote[]> {
  const writes: TallyWrite[] = [];
  const unknown: string[] = [];
  for (const { turnId, changes } of notes) {
    // Should another replica have tallied the opening, the store refuses this revision.
    const opening = changes === 1 && runtime.newTallies.get(turnId);
    if (opening) writes.push(writeFor({ turnId, changes, revision: 0 }, undefined, tallyOpening(opening)));
    else unknown.push(turnId);
  }
  for await (const { source, before, after } of renewEach(runtime, unknown)) {
    if (source.changes > 0) writes.push(writeFor(source, before, after));
  }
  for (const { turnId } of notes) runtime.newTallies.delete(turnId);
  const left = new Set(writes.length === 0 ? [] : await runtime.store.usage.putTallies(writes));
  return notes.filter(({ turnId }) => left.has(turnId));
}

/** `after` is absent where the tally is not behind, or its turn is gone. */
async function* renewEach(
  runtime: Runtime,
  ids: readonly string[],
): AsyncGenerator<{ source: TallySource; before?: Tally; after?: Tallied }> {
  let since = performance.now();
  for (const source of await runtime.store.usage.readTallies(ids)) {
    const before = parseTally(source.json);
    const opening = runtime.newTallies.get(source.turnId);
    const known = before ? { tally: before, marks: [] } : opening && tallyOpening(opening);
    yield {
      source,
      before,
      after: source.turn && (await unlessDeleted(tallyTurn(runtime, source.turn, source, known))),
    };
    // On SQLite no await here waits for I/O, and a turn may have a long brief or many steps.
    if (performance.now() - since <= WORK_MS) continue;
    await letOthersRun();
    since = performance.now();
  }
}

function writeFor({ turnId, revision, changes }: StoredTally, before?: Tally, after?: Tallied): TallyWrite {
  const { app = "", createdAt = 0 } = after?.tally ?? before ?? {};
  const had = new Set(before ? marksOf(before) : []);
  const has = new Set(after ? [...marksOf(after.tally), ...after.marks] : []);
  return {
    turnId,
    revision,
    changes,
    json: after && JSON.stringify(after.tally),
    app,
    createdAt,
    shares: [...(before ? sharesOf(before).map(negated) : []), ...(after ? sharesOf(after.tally) : [])],
    addMarks: [...has].filter((mark) => !had.has(mark)),
    dropMarks: after ? [...had].filter((mark) => !has.has(mark)) : [],
    words: after?.brief && wordsOf(after.brief),
  };
}

function negated(share: Share): Share {
  return {
    ...share,
    sums: Object.fromEntries(Object.entries(share.sums).map(([measure, sum = 0]) => [measure, -sum])),
  };
}
