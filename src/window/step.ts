import type { Shown } from "../core/exchange.js";
import { isOverflow } from "../core/fit.js";
import { fitStep } from "../core/fit-step.js";
import { Ledger } from "../core/ledger.js";
import type { Message } from "../core/message.js";
import { historyReceipt, type HistoryReceipt, type Warning } from "../core/receipt.js";
import { showExchange, withoutStaleReasoning } from "../core/show.js";
import type { OfferedTools } from "../core/tools.js";
import { shareTimeLimit } from "../definition/index.js";
import { withCountingBreaks } from "../runtime/run-sliced.js";
import { rawLimit } from "../tokens/estimate.js";
import { Pace } from "../base/pace.js";
import type { Caches } from "../runtime/caches.js";
import type { WindowRecord } from "../records/window-record.js";
import { briefMessages } from "./current-turn.js";
import { cutAt } from "./opening.js";
import type { Identity } from "./payload.js";
import { limitOf, type Plan } from "./plan.js";
import type { WrittenSection } from "./section-text.js";
import { type Chosen, refuse, type Window, writeWindow } from "./window.js";
import type { Conversation } from "./write-past.js";
import { writeTools } from "./write-tools.js";
import type { Writer } from "./writer.js";

export interface Step {
  readonly identity: Identity;
  readonly plan: Plan;
  readonly writer: Writer;
  readonly factor: number;
  readonly tools: OfferedTools;
  /** As the turn opened with them. */
  readonly sections: readonly WrittenSection[];
  /** The exchanges that the window before held. */
  readonly conversation: Conversation;
  /** All messages after the brief, this step's included. */
  readonly loop: readonly Message[];
  readonly previous: WindowRecord;
  readonly warnings: readonly Warning[];
}

/** Fits and writes a later window of a turn. */
export async function writeStep(caches: Caches, step: Step): Promise<Window> {
  const { writer, conversation, previous } = step;
  const window = await fitAndWrite(caches, step, previous.reasoningFromSeq);
  const { provider } = writer;
  const isSigned =
    provider?.signsPrefix && step.loop.some(({ reasoning }) => reasoning?.provider === provider.format);
  if (!isSigned || window.receipt.cache.brokenBy === null) return window;

  // All the reasoning so far was signed over a prompt that this window no longer starts with.
  return fitAndWrite(
    caches,
    step,
    conversation.length + briefMessages(step.identity).length + step.loop.length + 1,
  );
}

/** Runs the stages of one piece of work, with a break for other requests once they have taken a while. */
function inStages(): <T>(stage: () => T) => Promise<T> {
  const pace = new Pace();
  return async (stage) => {
    if (pace.isDue) await pace.rest();
    return withCountingBreaks(() => shareTimeLimit(stage));
  };
}

async function fitAndWrite(
  caches: Caches,
  step: Step,
  reasoningFromSeq: number | undefined,
): Promise<Window> {
  const { identity, plan, writer, factor, sections, conversation, previous } = step;
  const { count } = writer.prices;
  const run = inStages();
  const tools = await run(() => writeTools(caches, writer, step.tools));
  const spend = await run(() => frozenSpend(step));
  const messages = [...briefMessages(identity), ...step.loop];
  let turn = await run(() =>
    showExchange({ firstSeq: conversation.length + 1, messages }, writer.tools, count),
  );
  if (writer.provider?.signsPrefix && reasoningFromSeq !== undefined) {
    turn = withoutStaleReasoning(turn, writer.provider.format, reasoningFromSeq);
  }

  const inTranscript = plan.target.conversation === "system";
  const fitting = fitStep({
    exchanges: inTranscript ? [] : conversation.exchanges,
    cost: (exchange) => exchange.renderedBy(writer).cost,
    turn: turn.shown,
    frozen: tools.cost + spend.system + spend.context,
    limit: rawLimit(limitOf(plan), plan.model, factor),
    layout: plan.target.layout,
    count,
  });
  // The fit counts results itself, where it can take no break.
  await run(() => turn.shown.map(({ message }) => count(message.content)));
  const costOf = (shown: readonly Shown[]): Promise<number> => run(() => writer.cost(shown, true));
  let next = fitting.next();
  while (!next.done) next = fitting.next(await costOf(next.value));
  const fitted = next.value;
  if (isOverflow(fitted)) {
    const frozen = sections.filter(({ receipt }) => receipt.id !== "user");
    const parts = frozen.map(({ receipt }) => ({ id: receipt.id, tokens: receipt.usedTokens }));
    throw refuse(
      plan,
      factor,
      { ...fitted, parts: [...fitted.parts, ...parts, { id: "tools", tokens: tools.cost }] },
      true,
    );
  }

  const kept = inTranscript ? conversation.exchanges : fitted.kept;
  const cut = cutAt(plan, kept, conversation.length, previous.cut.summaryRevision);
  const chosen: Chosen = {
    identity,
    plan,
    writer,
    factor,
    tools,
    sections,
    spend,
    kept,
    history: historyAfter(step, cut.fromSeq),
    cut,
    turn: { shown: fitted.turn, repairs: [...turn.repairs, ...fitted.cuts] },
    turnCost: await costOf(fitted.turn),
    reasoningFromSeq,
    warnings: step.warnings,
    previous,
  };
  return run(() => writeWindow(chosen));
}

function frozenSpend({ plan, writer, sections, previous }: Step): { system: number; context: number } {
  const { format, model } = previous.target;
  if (format === plan.target.format && model === plan.target.model) return previous.raw;

  const present = sections.filter(({ receipt }) => receipt.fit !== "dropped");
  const ledger = new Ledger(
    present.map(({ receipt }) => receipt.id),
    plan.target,
    writer.prices,
  );
  for (const { receipt, passage } of present) ledger.put(receipt.id, passage);
  return ledger.spend;
}

function historyAfter({ plan, conversation, previous }: Step, fromSeq: number): HistoryReceipt {
  const { history } = previous.receipt;
  if (fromSeq === previous.cut.fromSeq) return history;
  const reason = plan.target.layout === "cache" ? "eviction" : "window-limit";
  return { ...history, ...historyReceipt(conversation.length, fromSeq, history.summarised ?? 0, reason) };
}
