import type { Pausable } from "../base/pace.js";
import { cutToTokens } from "./cut.js";
import { Defect, figure } from "./defect.js";
import type { Tool } from "./definition.js";
import type { Exchange, Shown, ShownExchange } from "./exchange.js";
import { pairCalls, withAnswered } from "./pairing.js";
import type { Counting } from "./passage.js";
import type { Repair } from "./receipt.js";
import { TEXT_REPAIRED, wellFormed } from "./well-formed.js";

/** An exchange as a model may see it: well formed, each call answered, each result viewed and capped. */
export function* showExchange(
  exchange: Exchange,
  tools: ReadonlyMap<string, Tool>,
  counting: Counting,
): Pausable<ShownExchange> {
  const repairs: Repair[] = [];
  const messages = exchange.messages.map((original, index) => {
    const message = wellFormed(original);
    if (message !== original) repairs.push({ ...TEXT_REPAIRED, seq: exchange.firstSeq + index });
    return message;
  });

  const shown: Shown[] = [];
  for (const [item, answers] of withAnswered(pairCalls({ firstSeq: exchange.firstSeq, messages }, repairs))) {
    const { seq, message } = item;
    const tool = answers && tools.get(answers.name);
    const wasAdded = messages[seq - exchange.firstSeq]?.role !== "tool";
    if (!tool || wasAdded) {
      shown.push(item);
      continue;
    }
    // A view is written for results; an error goes through as it is.
    const viewed = message.isError ? message.content : view(tool, message.content, seq, repairs);
    yield;
    const content = yield* cap(tool, viewed, seq, counting, repairs);
    shown.push(content === message.content ? item : { seq, message: { ...message, content } });
  }
  return { shown, repairs };
}

function view(tool: Tool, result: string, seq: number, repairs: Repair[]): string {
  try {
    const viewed = tool.view?.(result);
    if (viewed === undefined) return result;
    repairs.push({ code: "result-viewed", message: "A tool result is shown through its tool's view.", seq });
    return viewed.toWellFormed();
  } catch (error) {
    // The tool has already run, so a broken view may not refuse the turn.
    if (!(error instanceof Defect)) throw error;
    repairs.push({
      code: "view-failed",
      message: `A result is shown without its view. ${error.detail}`,
      seq,
    });
    return result;
  }
}

function* cap(
  { spec, budgetTokens }: Tool,
  result: string,
  seq: number,
  { count, countAhead }: Counting,
  repairs: Repair[],
): Pausable<string> {
  if (budgetTokens === undefined) return result;
  yield* countAhead(result);
  const fullTokens = count(result);
  if (fullTokens <= budgetTokens) return result;
  const message =
    `A result of ${figure(fullTokens)} tokens was cut to the ${figure(budgetTokens)} ` +
    `that ${JSON.stringify(spec.name)} allows.`;
  repairs.push({ code: "result-cut", message, seq });
  return (yield* cutToTokens(result, budgetTokens, count)) ?? "";
}

/** Leaves out one provider's reasoning from the messages before `seq`, whose prompt has changed since. */
export function withoutStaleReasoning(
  exchange: ShownExchange,
  provider: string,
  beforeSeq: number,
): ShownExchange {
  const repairs = [...exchange.repairs];
  const shown = exchange.shown.map((item) => {
    const { reasoning, ...message } = item.message;
    if (reasoning?.provider !== provider || item.seq >= beforeSeq) return item;
    const why = "Reasoning was left out: its signature covers a prompt that has changed.";
    repairs.push({ code: "reasoning-stale", message: why, seq: item.seq });
    return { seq: item.seq, message };
  });
  return { shown, repairs };
}
