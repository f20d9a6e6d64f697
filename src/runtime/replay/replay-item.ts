import type { SectionChange, TurnDiff } from "../../../schemas/diff.js";
import type { ReplayItem } from "../../../schemas/replay.js";
import type { TurnLosses } from "../../../schemas/usage.js";
import { Defect } from "../../core/defect.js";
import type { Mark } from "../../core/reuse.js";
import type { RecordedWindow } from "../../records/unpack.js";
import type { Version } from "../../window/plan.js";
import type { Runtime } from "../runtime.js";
import { RecordedTurn } from "../turns/recorded.js";
import { NO_LOSSES, withLosses } from "../usage/tally.js";
import { inputCost, type SentWindow } from "../usage/window-cost.js";
import { asRecorded, type ComparedWindow, windowsUnder } from "./compared-windows.js";
import { diffWindows } from "./diff.js";

export interface Replay {
  readonly candidate: Version;
  readonly baseline?: Version;
  /** By session: how the turn that was replayed last ended, on each side. Turns come oldest first. */
  readonly ends: Map<string, readonly [before: End, after: End]>;
}

interface End {
  readonly marks: readonly Mark[];
  readonly at: number;
}

/** What one side's windows have come to. */
class Side {
  readonly windows: SentWindow[] = [];
  losses?: TurnLosses;

  constructor(public end: End | undefined) {}

  add(window: ComparedWindow, at: number): void {
    const { plan, receipt, marks } = window;
    // Where the turn before is not on the page, an opening reuses nothing on either side.
    const atOpening =
      this.windows.length === 0 ? (this.end ? window.reuseAfter(this.end.marks) : 0) : undefined;
    const cache = { ...receipt.cache, reusedTokens: atOpening ?? receipt.cache.reusedTokens };
    this.windows.push({ plan, receipt: { ...receipt, cache }, at, previousAt: this.end?.at });
    this.losses = withLosses(this.losses, receipt);
    this.end = { marks, at };
  }

  get tokens(): number {
    return this.windows.reduce((sum, { receipt }) => sum + receipt.inputTokens, 0);
  }

  get lost(): string[] {
    const { cut, dropped } = this.losses ?? NO_LOSSES;
    return [...cut, ...dropped].map((id) => (id === "history" ? "conversation" : id));
  }
}

const NO_CHANGES = { sections: [], tools: [], settings: [], newlyCut: [] };

/** One recorded turn under a candidate, window by window. */
export async function replayItem(
  runtime: Runtime,
  id: string,
  { candidate, baseline, ends }: Replay,
): Promise<ReplayItem> {
  const turn = await RecordedTurn.find(runtime, id);
  const { agent = null, version, createdAt, sessionId = id, aside } = turn.stored;
  const [earlier, later] = (!aside && ends.get(sessionId)) || [];
  const [before, after] = [new Side(earlier), new Side(later)];
  const candidates = windowsUnder(runtime, turn, candidate);
  const bases = baseline && baseline.version !== version ? windowsUnder(runtime, turn, baseline) : undefined;
  let differing: { step: number; diff: TurnDiff } | undefined;
  let beforeTokens = 0;
  const head = () => ({ id, agent, version, createdAt: new Date(createdAt).toISOString(), beforeTokens });

  for await (const recorded of recordedWindows(turn)) {
    const { step, createdAt: at } = recorded.stored;
    const [now, base] = [
      (await candidates.next()).value as ComparedWindow | Defect,
      (await bases?.next())?.value,
    ];
    const settings = now instanceof Defect ? {} : now.plan.settings;
    const old = !base || base instanceof Defect ? await asRecorded(runtime, turn, recorded, settings) : base;
    if (step === 0) beforeTokens = old.receipt.inputTokens;
    if (now instanceof Defect) {
      // A turn that is still there was there for the above, so the refusal is real.
      await RecordedTurn.find(runtime, id);
      const refusal = { defect: now.defect, detail: now.detail, ...now.facts } as ReplayItem["refusal"];
      return {
        ...head(),
        outcome: base instanceof Defect ? "unchanged" : "refused",
        step,
        ...NO_CHANGES,
        refusal,
      };
    }
    before.add(old, at);
    after.add(now, at);
    if (differing || (step > 0 && String(old.marks) === String(now.marks))) continue;
    const diff = await diffWindows(await old.content(), await now.content(), { inBrief: true });
    if (diff.changed) differing = { step, diff };
  }
  if (!aside && before.end && after.end) ends.set(sessionId, [before.end, after.end]);

  const afterTokens = after.windows[0]?.receipt.inputTokens ?? 0;
  const changes = differing ? summarise(differing.diff) : NO_CHANGES;
  const lostAtAStep = differing ? after.lost.filter((part) => !before.lost.includes(part)) : [];
  // The same windows reuse the same, whatever the page shows of their session. Only their prices can differ.
  const priced = differing
    ? after.windows
    : before.windows.map((window, step) => ({ ...window, plan: after.windows[step]?.plan ?? window.plan }));
  const costDelta = (inputCost(priced) ?? NaN) - (inputCost(before.windows) ?? NaN);
  return {
    ...head(),
    outcome: differing ? "changed" : "unchanged",
    afterTokens,
    tokenDelta: afterTokens - beforeTokens,
    totalTokenDelta: after.tokens - before.tokens,
    costDeltaUsd: Number.isNaN(costDelta) ? undefined : Number(costDelta.toFixed(9)),
    step: differing?.step,
    ...changes,
    newlyCut: [...new Set([...changes.newlyCut, ...lostAtAStep])],
  };
}

async function* recordedWindows(turn: RecordedTurn): AsyncGenerator<RecordedWindow> {
  yield turn.opening;
  yield* turn.steps();
}

function summarise(diff: TurnDiff): Pick<ReplayItem, keyof typeof NO_CHANGES | "history"> {
  const { history } = diff;
  const newlyCut = new Set(diff.sections.filter(losesMore).map(({ id }) => id));
  if (history.after.dropped > history.before.dropped) newlyCut.add("conversation");
  return {
    sections: diff.sections.filter(({ change }) => change !== "unchanged"),
    tools: diff.tools.filter(({ change }) => change !== "unchanged"),
    history: history.changed ? history : undefined,
    settings: diff.settings,
    newlyCut: [...newlyCut],
  };
}

function losesMore({ before, after, tokenDelta }: SectionChange): boolean {
  if (!after || after.fit === "kept") return false;
  if (!before || before.fit === "kept") return true;
  const sourceGrowth = (after.fullTokens ?? 0) - (before.fullTokens ?? 0);
  return sourceGrowth > tokenDelta;
}
