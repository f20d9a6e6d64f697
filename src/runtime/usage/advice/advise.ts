import type { Advice, AdviceList, AdviceQuery } from "../../../../schemas/usage.js";
import { Defect } from "../../../core/defect.js";
import type { StoredTurn } from "../../../store/store.js";
import type { Call } from "../../access.js";
import { requireApp } from "../../apps/apps.js";
import type { Runtime } from "../../runtime.js";
import { cutSections, smallWindow } from "./often-cut.js";
import { brokenCache, cacheLayout, folding, unusedTools } from "./savings.js";
import { type Change, type Evidence, runTrial, type Sampled } from "./trial.js";

const CHECKS = [cacheLayout, brokenCache, unusedTools, folding, cutSections, smallWindow];

const DEFAULT_TURNS = 200;
/** Each is assembled up to five times. */
const MOST_WINDOWS = 1000;

/** What to change, from an app's recent turns assembled again. Nothing is recorded, and no model is called. */
export async function advise(
  runtime: Runtime,
  app: string,
  query: AdviceQuery,
  call?: Call,
): Promise<AdviceList> {
  await requireApp(runtime, app, call);
  const recent = await runtime.store.turns.list({
    app,
    agent: query.agent,
    limit: query.limit ?? DEFAULT_TURNS,
  });
  const items: Advice[] = [];
  for (const [agent, { version, turns }] of sample(recent.items)) {
    const evidence = await gather(runtime, app, version, turns);
    if (!evidence) continue;
    for (const check of CHECKS) {
      for (const finding of await check(evidence)) items.push({ ...finding, agent, turns: evidence.turns });
    }
  }
  return { items: items.sort((a, b) => b.savedTokens - a.savedTokens) };
}

/** Each agent's turns under the version that it last ran, oldest first. Advice that was followed is so not given again. */
function sample(
  newestFirst: readonly StoredTurn[],
): Map<string | null, { version: string; turns: Sampled[] }> {
  const byAgent = new Map<string | null, { version: string; turns: Sampled[] }>();
  let left = MOST_WINDOWS;
  for (const { id, agent = null, version, latestStep, aside } of newestFirst) {
    const own = byAgent.get(agent) ?? { version, turns: [] };
    if (aside || own.version !== version || left === 0) continue;
    const windows = Math.min(latestStep + 1, left);
    left -= windows;
    own.turns.unshift({ id, windows });
    byAgent.set(agent, own);
  }
  return byAgent;
}

async function gather(
  runtime: Runtime,
  app: string,
  id: string,
  sampled: readonly Sampled[],
): Promise<Evidence | undefined> {
  const version = await runtime.versions.resolve(app, id).catch((error: unknown) => {
    // Its functions are in another process.
    if (error instanceof Defect && error.defect !== "store-unavailable") return undefined;
    throw error;
  });
  const trial = version && (await runTrial(runtime, version, sampled, {}));
  const plan = trial?.windows.at(-1)?.plan;
  if (!version || !trial || !plan) return undefined;
  const turns = sampled.filter((turn) => !trial.refused.includes(turn.id));
  const under = async (change: Change) => {
    const { windows, refused } = await runTrial(runtime, version, turns, change);
    return refused.length === 0 ? windows : undefined;
  };
  return { ...trial, plan, turns: turns.length, under };
}
