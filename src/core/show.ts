import type { Pausable } from "../base/pace.js";
import { cutToTokens } from "./cut.js";
import { Defect, figure } from "./defect.js";
import type { Tool } from "./definition.js";
import type { Exchange, Shown, ShownExchange } from "./exchange.js";
import type { Message } from "./message.js";
import { pairCalls, withAnswered } from "./pairing.js";
import type { Counting } from "./passage.js";
import type { Repair } from "./receipt.js";
import { TEXT_REPAIRED, wellFormed } from "./well-formed.js";

export type CapResult = (result: string, seq: number, tokens: number) => Pausable<string>;

/** An exchange as a model may see it: well formed, each call answered, each result viewed and capped. */
export function* showExchange(
  exchange: Exchange,
  tools: ReadonlyMap<string, Tool>,
  counting: Counting,
  capResult?: CapResult,
  unseenCalls = false,
): Pausable<ShownExchange> {
  const repairs: Repair[] = [];
  const messages = exchange.messages.map((original, index) => {
    const message = wellFormed(original);
    if (message !== original) repairs.push({ ...TEXT_REPAIRED, seq: exchange.firstSeq + index });
    return message;
  });

  const shown: Shown[] = [];
  const paired = pairCalls({ firstSeq: exchange.firstSeq, messages }, repairs, unseenCalls);
  for (const [item, answers] of withAnswered(paired)) {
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
    const most = yield* capOf(tool, viewed, seq, counting, repairs);
    const content =
      most === undefined
        ? viewed
        : ((yield* capResult?.(viewed, seq, most) ?? cutToTokens(viewed, most, counting.count)) ?? "");
    shown.push(content === message.content ? item : { seq, message: { ...message, content }, whole: viewed });
  }
  return { shown, repairs };
}

const VIEW_FAILED = "[not shown: its view failed]";

/**
 * Paired messages for any path to a model but the window itself, such as a search or a page of a result. Each
 * result is whole, and is seen through its tool's view or not at all.
 */
export function* throughViews(paired: readonly Shown[], tools: ReadonlyMap<string, Tool>): Pausable<Shown[]> {
  const shown: Shown[] = [];
  for (const [{ seq, message: given }, answers] of withAnswered(paired)) {
    const message = wellFormed(given);
    const tool = answers && !message.isError ? tools.get(answers.name) : undefined;
    const repairs: Repair[] = [];
    const content = tool ? view(tool, message.content, seq, repairs) : message.content;
    shown.push({
      seq,
      message: { ...message, content: repairs[0]?.code === "view-failed" ? VIEW_FAILED : content },
    });
    yield;
  }
  return shown;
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

/** The tokens that a result must be cut to, if any. */
function* capOf(
  { spec, budgetTokens }: Tool,
  result: string,
  seq: number,
  { count, countAhead }: Counting,
  repairs: Repair[],
): Pausable<number | undefined> {
  if (budgetTokens === undefined) return undefined;
  yield* countAhead(result);
  const fullTokens = count(result);
  if (fullTokens <= budgetTokens) return undefined;
  const message =
    `A result of ${figure(fullTokens)} tokens was cut to the ${figure(budgetTokens)} ` +
    `that ${JSON.stringify(spec.name)} allows.`;
  repairs.push({ code: "result-cut", message, seq });
  return budgetTokens;
}

/** Leaves out the signed thinking of the messages before `beforeSeq`, whose prompt has changed since. */
export function withoutStaleReasoning(
  exchange: ShownExchange,
  withoutThinking: (message: Message) => Message,
  beforeSeq: number,
): ShownExchange {
  const repairs = [...exchange.repairs];
  const shown = exchange.shown.map((item) => {
    const message = item.seq < beforeSeq ? withoutThinking(item.message) : item.message;
    if (message === item.message) return item;
    const why = "Reasoning was left out: its signature covers a prompt that has changed.";
    repairs.push({ code: "reasoning-stale", message: why, seq: item.seq });
    return { ...item, message };
  });
  return { shown, repairs };
}
