import type { Warning } from "../../core/receipt.js";
import type { Settings } from "../../core/settings.js";
import type { JobRequest, NewMessage, Sources } from "../../store/store.js";
import type { Plan } from "../../window/plan.js";
import type { RecordedTurn } from "../turns/recorded.js";

export const SUMMARY_JOB = "summary";

/** What a finish leaves for the job. It is stored: add only optional members. */
export interface SummaryOrder {
  readonly summarise: NonNullable<Settings["summarise"]>;
  readonly version: string;
  readonly summaryTokens: number;
  /** How much of the session's end to leave out of the summary, by whichever is less. */
  readonly keepTokens: number;
  readonly keepMessages?: number;
  /** The summary that the turn saw, and where its history began. */
  readonly summaryRevision: number;
  readonly fromSeq: number;
}

// As shares of the history's room. An eviction takes up to half, so a summary that is asked for once the room is
// DUE_AT full, and leaves out only KEPT, covers all of that.
const DUE_AT = 0.7;
const KEPT = 0.2;
const EVICTED = 0.5;

/**
 * The job to store with a finish, where the next eviction is near and no summary is ready for it. `exchange` is
 * what the finish appends, of which it brought the last `brought` itself.
 */
export function summaryJobs(
  turn: RecordedTurn,
  plan: Plan,
  exchange: readonly NewMessage[],
  brought: number,
): JobRequest[] {
  const { summarise } = plan.settings;
  if (!summarise) return [];
  const [{ seen }, opening] = [turn, turn.opening.record.receipt];
  const { history, spend, sections } = opening;
  // The loop counts as its latest window showed it, since folding may have made it far shorter.
  const added = exchange
    .slice(exchange.length - brought)
    .reduce((sum, { tokens }) => sum + tokens, turn.latest.record.receipt.spend.turn);
  const held = spend.history + (sections.find(({ id }) => id === "conversation")?.usedTokens ?? 0);
  const room = opening.limitTokens - plan.budget.reserveTokens - (opening.maxInputTokens - held);
  const shareOf = (tokens: number, messages: number): number =>
    Math.max(tokens / Math.max(1, room), messages / Math.max(1, plan.memoryWindow ?? Infinity));
  const [before, growth] = [shareOf(held, history.kept), shareOf(added, exchange.length)];

  const fromSeq = seen.length - history.kept + 1;
  const waitingThrough = history.pendingThroughSeq ?? 0;
  const covered = (before * Math.max(0, waitingThrough - fromSeq + 1)) / Math.max(1, history.kept);
  // With large exchanges, the room is full two turns from now.
  const isNear = before + growth >= Math.min(DUE_AT, 1 - 2 * growth);
  const isBehind = (history.droppedRange?.throughSeq ?? 0) > waitingThrough;
  if (!isBehind && !(isNear && covered < EVICTED)) return [];

  const order: SummaryOrder = {
    summarise,
    version: plan.version.version,
    summaryTokens: plan.budget.summaryTokens,
    keepTokens: Math.floor(room * KEPT),
    keepMessages: plan.memoryWindow && Math.floor(plan.memoryWindow * KEPT),
    summaryRevision: seen.summaryRevision ?? 0,
    fromSeq,
  };
  return [{ kind: SUMMARY_JOB, json: JSON.stringify(order) }];
}

/** A job that was given up is no longer worth a warning once the setting is gone. */
export function summaryWarnings(failedJobs: Sources["failedJobs"], { settings }: Plan): Warning[] {
  const job = failedJobs?.[SUMMARY_JOB];
  if (!job || !(job.isRetried || settings.summarise)) return [];
  const message = `The session's summary could not be made, and will be tried again. ${job.failure}`;
  return [{ code: "summary-failed", message }];
}
