import type { Advice } from "../../../../schemas/usage.js";
import { parseExact, stringifyExact } from "../../../base/json.js";
import { letOthersRun } from "../../../base/pace.js";
import { Defect } from "../../../core/defect.js";
import type { Message } from "../../../core/message.js";
import type { ReceiptHead } from "../../../core/receipt.js";
import type { Settings } from "../../../core/settings.js";
import type { Plan, Version } from "../../../window/plan.js";
import type { Trace } from "../../../window/trace.js";
import { reassembleWindows } from "../../replay/reassemble.js";
import type { Runtime } from "../../runtime.js";
import { describeFinish } from "../../turns/finish.js";
import { RecordedTurn } from "../../turns/recorded.js";
import { expectedUsage, inputCost, type SentWindow } from "../window-cost.js";

/** A recorded turn to try things on, and how many of its windows. */
export interface Sampled {
  readonly id: string;
  readonly windows: number;
}

export interface Change {
  readonly settings?: Settings;
  readonly withoutTools?: readonly string[];
}

export interface TriedWindow extends SentWindow {
  readonly turnId: string;
  readonly plan: Plan;
  readonly receipt: ReceiptHead;
  /** Of the window before it, in its turn or its session, unless the history has since lost its start. */
  readonly before?: ReceiptHead;
}

/** What a run of turns came to. */
export interface Trial {
  readonly windows: readonly TriedWindow[];
  /** The tools that the latest turn was given, whatever its brief. */
  readonly tools: readonly string[];
  readonly called: ReadonlySet<string>;
  /** Turns that could not be assembled. */
  readonly refused: readonly string[];
}

/** One agent's recent turns as they are, and a way to try a change on them. */
export interface Evidence extends Trial {
  /** The latest turn's. */
  readonly plan: Plan;
  readonly turns: number;
  /** Nothing where the change would get a turn refused. */
  under(change: Change): Promise<readonly TriedWindow[] | undefined>;
}

export type Finding = Omit<Advice, "agent" | "turns">;

/** Assembles turns again, oldest first. Each follows on the one made before it in its session, as it would have live. */
export async function runTrial(
  runtime: Runtime,
  given: Version,
  turns: readonly Sampled[],
  { settings, withoutTools }: Change,
): Promise<Trial> {
  const isKept = (tool: string): boolean => !withoutTools?.includes(tool);
  const version = withoutTools ? withTools(given, isKept) : given;
  const [windows, refused, called] = [[] as TriedWindow[], [] as string[], new Set<string>()];
  const latest = new Map<string, { trace: Trace; window: TriedWindow }>();
  const noteCalls = (messages: readonly Message[]): void =>
    messages.forEach(({ toolCalls }) => toolCalls?.forEach(({ name }) => called.add(name)));
  let tools: readonly string[] = [];

  for (const { id, windows: wanted } of turns) {
    try {
      const turn = await RecordedTurn.find(runtime, id);
      const { sessionId = id, createdAt, finish } = turn.stored;
      const times = [createdAt];
      for await (const step of turn.steps(0, wanted - 1)) times.push(step.stored.createdAt);
      const opened = await turn.request();
      const request = { ...opened, tools: opened.tools?.filter(({ name }) => isKept(name)) };
      const changes = { settings, version, request, previous: latest.get(sessionId)?.trace };
      for await (const { window, receipt } of reassembleWindows(runtime, turn, changes)) {
        const { plan, step = 0, loop, conversation } = window.inputs;
        const last = latest.get(sessionId);
        const before = last?.trace.cut.fromSeq === window.trace.cut.fromSeq ? last.window.receipt : undefined;
        const tried = {
          turnId: id,
          plan,
          receipt,
          before,
          at: times[step] ?? createdAt,
          previousAt: last?.window.at,
        };
        windows.push(tried);
        latest.set(sessionId, { trace: window.trace, window: tried });
        if (step === 0) for (const { messages } of conversation.exchanges) noteCalls(messages);
        await letOthersRun();
        if (step + 1 < wanted) continue;
        noteCalls(loop.messages);
        const own = opened.tools?.filter(({ offer }) => !offer).map(({ name }) => name) ?? [];
        const shown = new Set((await turn.tools()).map(({ name }) => name));
        tools = [...(plan.agent?.tools ?? []), ...own].filter((name) => shown.has(name));
        break;
      }
      const finished = finish && stringifyExact(await describeFinish(runtime, turn.stored, finish));
      if (finished) noteCalls((parseExact(finished) as { messages: Message[] }).messages);
    } catch (error) {
      if (!(error instanceof Defect) || error.defect === "store-unavailable") throw error;
      refused.push(id);
    }
  }
  return { windows: windows.filter(({ turnId }) => !refused.includes(turnId)), tools, called, refused };
}

function withTools(version: Version, isKept: (tool: string) => boolean): Version {
  const { definition } = version;
  const agents = [...definition.agents].map(
    ([name, agent]) => [name, { ...agent, tools: agent.tools.filter(isKept) }] as const,
  );
  return { ...version, definition: { ...definition, agents: new Map(agents) } };
}

export type Measure = (window: SentWindow) => number;

export const sent: Measure = ({ receipt }) => receipt.inputTokens;
export const uncached: Measure = (window) => sent(window) - (expectedUsage(window).cachedTokens ?? 0);

export function sumOf(windows: readonly SentWindow[], measure: Measure): number {
  return windows.reduce((sum, window) => sum + measure(window), 0);
}

const LEAST_SAVING = { share: 0.05, tokens: 1000 };

/** Nothing where it is too small to be worth a change, or would cost more. */
export function savingOf(
  before: readonly SentWindow[],
  after: readonly SentWindow[] | undefined,
  measure: Measure,
): (Pick<Finding, "savedTokens" | "savedUsd"> & { readonly percent: string }) | undefined {
  if (!after) return undefined;
  const whole = sumOf(before, measure);
  const savedTokens = whole - sumOf(after, measure);
  if (savedTokens < Math.max(LEAST_SAVING.tokens, whole * LEAST_SAVING.share)) return undefined;
  const usd = (inputCost(before) ?? NaN) - (inputCost(after) ?? NaN);
  if (usd <= 0) return undefined;
  const savedUsd = Number.isNaN(usd) ? undefined : Number(usd.toFixed(6));
  return { savedTokens, savedUsd, percent: `${Math.round((100 * savedTokens) / whole)}%` };
}
