import type { ReplayItem, ReplayReport, ReplayRequest, TurnReplayRequest } from "../../../schemas/replay.js";
import { Defect, defectAt, defectFrom } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import { requireApp } from "../apps/apps.js";
import type { Window } from "./content.js";
import { diffWindows, readWindow } from "./diff.js";
import { LazyJson } from "../../base/lazy-json.js";
import { reassembleTurn } from "./reassemble.js";
import { type Replay, replayItem } from "./replay-item.js";
import { unlessDeleted } from "../unless-deleted.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { listTurns } from "../turns/index.js";
import { RecordedTurn } from "../turns/recorded.js";
import type { LoadedVersion } from "../apps/versions.js";

/** Assembles a page of an app's recorded turns again under a candidate. Nothing is recorded. */
export async function replayTurns(
  runtime: Runtime,
  app: string,
  request: ReplayRequest,
  call?: Call,
): Promise<ReplayReport> {
  await requireApp(runtime, app, call);
  const candidate = await loadCandidate(runtime, app, request);
  if (!candidate) {
    throw defectAt(
      "request-invalid",
      "/definition",
      "Give the candidate to replay: a definition or a version.",
    );
  }
  const baseline = await loadCandidate(runtime, app, { version: request.baseline });
  const { agent, since, limit, cursor } = request;
  if (agent !== undefined) await requireAgent(runtime, candidate, agent);
  const page = await listTurns(runtime, { app, agent, since, limit, cursor }, call);

  const items: ReplayItem[] = [];
  const replay: Replay = { candidate, baseline, ends: new Map() };
  for (const { id } of page.items.toReversed()) {
    const item = await unlessDeleted(replayItem(runtime, id, replay));
    if (item) items.unshift(item);
  }
  const costs = items.flatMap(({ costDeltaUsd }) => costDeltaUsd ?? []);
  const count = (outcome: ReplayItem["outcome"]) => items.filter((item) => item.outcome === outcome).length;
  return {
    version: candidate.version,
    warnings: [...candidate.warnings],
    total: items.length,
    unchanged: count("unchanged"),
    changed: count("changed"),
    refused: count("refused"),
    costDeltaUsd: costs.length === 0 ? undefined : Number(costs.reduce((sum, cost) => sum + cost).toFixed(9)),
    items,
    nextCursor: page.nextCursor,
  };
}

/** A `ReplayedTurn`: one recorded turn under another budget or definition. */
export async function replayTurn(
  runtime: Runtime,
  id: string,
  request: TurnReplayRequest,
  call?: Call,
): Promise<LazyJson> {
  const { stored } = await RecordedTurn.find(runtime, id, call);
  const version = await loadCandidate(runtime, stored.app, request);
  const answer = await reassembleTurn(
    runtime,
    id,
    { version, settings: { budget: request.budget } },
    request.step,
  );
  if (!request.diff) return answer;
  const recorded = await readWindow(runtime, id, request.step, call);
  return new LazyJson(answer.value.with({ diff: await diffWindows(recorded, answer.toData() as Window) }));
}

async function loadCandidate(
  runtime: Runtime,
  app: string,
  { definition, version }: Pick<ReplayRequest, "definition" | "version">,
): Promise<LoadedVersion | undefined> {
  if (definition === undefined)
    return version === undefined ? undefined : runtime.versions.resolve(app, version);
  if (version !== undefined)
    throw defectAt("request-invalid", "/version", "Give a definition or a version, not both.");
  try {
    return await runtime.versions.compile(app, definition);
  } catch (error) {
    if (!(error instanceof Defect) || error.defect !== "definition-invalid") throw error;
    const issues = error.issues.map(({ path, message }) => ({ path: `/definition${path}`, message }));
    throw defectFrom(error.defect, "The candidate is not a valid definition.", issues);
  }
}

/** A mistyped agent would replay nothing, and so pass any gate. One that the candidate removed is fine. */
async function requireAgent(
  runtime: Runtime,
  { app, definition }: LoadedVersion,
  agent: string,
): Promise<void> {
  if (definition.agents.has(agent)) return;
  const { items } = await runtime.store.turns.list({ app, agent, limit: 1 });
  if (items.length === 0) throw notFound("agent", agent, definition.agents.keys(), "/agent");
}
