import type { SectionChange, TurnDiff } from "../../../schemas/diff.js";
import type { ReplayItem } from "../../../schemas/replay.js";
import { Defect, type DefectName } from "../../core/defect.js";
import type { Window } from "./content.js";
import { diffWindows, readWindow } from "./diff.js";
import { letOthersRun } from "../../base/pace.js";
import type { Runtime } from "../runtime.js";
import { reassembleTurn } from "./reassemble.js";
import { unlessDeleted } from "../unless-deleted.js";
import type { LoadedVersion } from "../apps/versions.js";

/** These say nothing about the candidate, so they fail the replay and are not counted against a turn. */
const FAULTS_OF_THE_SERVICE: ReadonlySet<DefectName> = new Set(["overloaded", "store-unavailable"]);

type ReplayedHead = Pick<ReplayItem, "id" | "agent" | "version" | "createdAt">;

/** One recorded turn under a candidate. Nothing, where the turn has been deleted since it was listed. */
export async function replayItem(
  runtime: Runtime,
  { id, agent, version, createdAt }: ReplayedHead,
  candidate: LoadedVersion,
  baseline?: LoadedVersion,
): Promise<ReplayItem | undefined> {
  const after = await assembleUnder(runtime, id, candidate);
  const base =
    baseline && baseline.version !== version ? await assembleUnder(runtime, id, baseline) : undefined;
  await letOthersRun();
  // Read last: a turn that is still there was there for the above, so their refusals are real.
  const recorded = await unlessDeleted(readWindow(runtime, id));
  if (recorded === undefined) return undefined;

  const before = !base || base instanceof Defect ? recorded : base;
  const head = { id, agent, version, createdAt, beforeTokens: before.receipt.inputTokens };
  if (!(after instanceof Defect)) {
    const diff = await diffWindows(before, after, { inBrief: true });
    return { ...head, ...summarise(diff) };
  }
  return {
    ...head,
    outcome: base instanceof Defect ? "unchanged" : "refused",
    sections: [],
    tools: [],
    settings: [],
    newlyCut: [],
    refusal: { defect: after.defect, detail: after.detail, ...after.facts } as ReplayItem["refusal"],
  };
}

/** The window, or the defect that refuses it. */
async function assembleUnder(runtime: Runtime, id: string, version: LoadedVersion): Promise<Window | Defect> {
  // On SQLite no await here waits for I/O, so without this a page would hold the thread to its end.
  await letOthersRun();
  try {
    return (await reassembleTurn(runtime, id, { version })).toData() as Window;
  } catch (error) {
    if (error instanceof Defect && !FAULTS_OF_THE_SERVICE.has(error.defect)) return error;
    throw error;
  }
}

function summarise(diff: TurnDiff): Omit<ReplayItem, keyof ReplayedHead | "beforeTokens"> {
  const { history } = diff;
  const newlyCut = new Set(diff.sections.filter(losesMore).map(({ id }) => id));
  if (history.after.dropped > history.before.dropped) newlyCut.add("conversation");
  return {
    outcome: diff.changed ? "changed" : "unchanged",
    afterTokens: diff.after.inputTokens,
    tokenDelta: diff.tokenDelta,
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
