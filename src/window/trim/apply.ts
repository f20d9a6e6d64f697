import type { Pausable } from "../../base/pace.js";
import { figure } from "../../core/defect.js";
import type { Tool } from "../../core/definition.js";
import type { Shown, ShownExchange } from "../../core/exchange.js";
import type { Prices } from "../../core/ledger.js";
import type { Message, ToolCall } from "../../core/message.js";
import { withAnswered } from "../../core/pairing.js";
import type { Repair } from "../../core/receipt.js";
import { argumentTexts } from "./arguments.js";
import type { Stubs, Whole } from "./stubs.js";
import type { Trim } from "./trim.js";

export interface Trimming {
  readonly trim: Trim;
  readonly tools: ReadonlyMap<string, Tool>;
  readonly stubs: Stubs;
  readonly prices: Prices;
  readonly isPast: boolean;
  /** The brief, which is never cut. */
  readonly briefSeq?: number;
}

export interface Folded {
  readonly calls: number;
  /** A raw count. */
  readonly savedTokens: number;
}

/** What happens to the texts of one call, or of one message. */
type Treatment = { readonly fold: true } | { readonly fold: false; readonly tokens: number } | undefined;

// A shorter argument, such as a path or a command, says what the call was for.
const LONG_ARGUMENT_TOKENS = 60;
// A cut that keeps less text than this takes what is opaque too.
const FEW_TOKENS = 65;

/** Folds and cuts messages. Every call keeps its result and, until the last resort, its reasoning. */
export function* applyTrim(
  exchange: ShownExchange,
  trimming: Trimming,
): Pausable<ShownExchange & { folded: Folded }> {
  const { stubs, prices } = trimming;
  const repairs = [...exchange.repairs];
  const foldedCalls = new Set<ToolCall>();
  let saved = 0;

  /** What replaces `now`, the text as it stands, which a tool's own budget may have cut already. */
  function* shorten(
    now: string,
    whole: Whole,
    how: Treatment,
    call?: ToolCall,
  ): Pausable<string | undefined> {
    if (!how) return undefined;
    const { of } = whole.address;
    yield* prices.countAhead(now);
    const tokens = prices.count(now);
    const most = how.fold ? (of === "argument" ? LONG_ARGUMENT_TOKENS : 0) : how.tokens;
    if (tokens <= most && !whole.attachments) return undefined;
    const stub = yield* how.fold ? stubs.folded(whole) : stubs.cut(whole, most);
    if (prices.count(stub) >= tokens && !whole.attachments) return undefined;

    if (how.fold && call) {
      foldedCalls.add(call);
      saved += prices.weigh(now) - prices.weigh(stub);
    } else {
      repairs.push(cutRepair(of === "argument" ? "argument" : call ? "result" : "text", tokens, whole));
    }
    return stub;
  }

  function* shortenCall(call: ToolCall, seq: number, position: number): Pausable<ToolCall> {
    const how = treatmentOf(trimming, seq, call, seq);
    if (!how) return call;
    const parts = argumentTexts(call.arguments);
    const texts: string[] = [];
    for (const [member, text] of parts.texts.entries()) {
      const address = { of: "argument", seq, call: position, member } as const;
      texts.push((yield* shorten(text, { text, address }, how, call)) ?? text);
    }
    return texts.every((text, n) => text === parts.texts[n])
      ? call
      : { ...call, arguments: parts.with(texts) };
  }

  function* shortenContent(
    { seq, message, whole }: Shown,
    how: Treatment,
    call?: ToolCall,
  ): Pausable<Message> {
    const { attachments, ...bare } = message;
    const detaches = how && (how.fold || how.tokens < FEW_TOKENS);
    const text = whole ?? message.content;
    const described = {
      text,
      address: { of: "content", seq },
      attachments: detaches ? attachments?.length : 0,
    } as const;
    const content = yield* shorten(message.content, described, how, call);
    return content === undefined ? message : { ...(detaches ? bare : message), content };
  }

  const shown: Shown[] = [];
  let calledAt = 0;
  for (const [item, answers] of withAnswered(exchange.shown)) {
    const { seq } = item;
    if (!answers) calledAt = seq;
    // A result that a repair added has its call's `seq`, and nothing to read back.
    const how =
      item.isNote || (answers && seq === calledAt)
        ? undefined
        : treatmentOf(trimming, seq, answers, calledAt);
    let message = yield* shortenContent(item, how, answers);
    const { cut } = trimming.trim;
    if (cut?.detached && seq <= cut.throughSeq && seq !== trimming.briefSeq && message.attachments?.length) {
      const { attachments, ...bare } = message;
      message = { ...bare, content: `${bare.content}\n[${attachments.length} attached, not shown]` };
      repairs.push({
        code: "attachment-omitted",
        message: "Attachments were left out to fit the window.",
        seq,
      });
    }
    if (message.toolCalls) {
      const toolCalls: ToolCall[] = [];
      for (const call of message.toolCalls) toolCalls.push(yield* shortenCall(call, seq, toolCalls.length));
      message = { ...message, toolCalls };
    }
    // Reasoning cannot be cut, and a provider's own tools leave whole pages in it. Only past calls can do without.
    if (
      message.role === "assistant" &&
      message.reasoning &&
      how &&
      !how.fold &&
      how.tokens < FEW_TOKENS &&
      trimming.isPast
    ) {
      message = { ...message, reasoning: undefined };
      repairs.push({ code: "reasoning-omitted", message: "Reasoning was left out to fit the window.", seq });
    }
    shown.push({ seq, message });
    yield;
  }
  return {
    shown,
    repairs,
    folded: { calls: foldedCalls.size, savedTokens: prices.context(Math.max(0, saved)) },
  };
}

function treatmentOf(
  { trim, tools, briefSeq }: Trimming,
  seq: number,
  call: ToolCall | undefined,
  calledAt: number,
): Treatment {
  const foldBefore = call && (tools.get(call.name)?.fold === false ? trim.foldAllBefore : trim.foldBefore);
  if (calledAt < (foldBefore ?? 0)) return { fold: true };
  const { cut } = trim;
  const tokens =
    cut && seq <= cut.throughSeq && seq !== briefSeq ? (call ? cut.dataTokens : cut.textTokens) : undefined;
  return tokens === undefined ? undefined : { fold: false, tokens };
}

function cutRepair(
  what: "argument" | "result" | "text",
  tokens: number,
  { address: { seq }, attachments }: Whole,
): Repair {
  const article = what === "argument" ? "An" : "A";
  return {
    code: `${what}-cut`,
    message: `${article} ${what} of ${figure(tokens)} tokens${attachments ? " with attachments" : ""} was cut to fit the window.`,
    seq,
  };
}
