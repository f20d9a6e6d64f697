import type { Pausable } from "../../base/pace.js";
import { type Exchange, lastSeqOf, type ShownExchange } from "../../core/exchange.js";
import type { Message } from "../../core/message.js";
import { roundStarts } from "../../core/pairing.js";
import { showExchange, withoutStaleReasoning } from "../../core/show.js";
import { applyTrim } from "../trim/apply.js";
import { emptyResults } from "../trim/cut-results.js";
import { leaveOut } from "../trim/leave-out.js";
import type { Stubs } from "../trim/stubs.js";
import type { Trim } from "../trim/trim.js";
import { originKey, type StoredRenderings } from "./origin.js";
import { type RenderedRun, renderShown, type Reusable } from "./rendered-run.js";
import type { Position, Renderer } from "./renderer.js";

/** How a window shows a run of messages. */
export interface Form {
  readonly renderer: Renderer;
  readonly stubs: Stubs;
  readonly position: Position;
  readonly trim: Trim;
  /** Signed reasoning before this message is left out. */
  readonly unsignedBefore?: number;
  /** Whether every result is cut down to the mark. */
  readonly emptied?: boolean;
  /** For the run that opens a loop: the whole loop, some of which a note may stand for. */
  readonly loop?: Exchange;
  readonly stored?: StoredRenderings;
}

// As it stands, folded, each without its reasoning, or for a second model.
const FORMS_KEPT = 4;

/**
 * A past exchange, or one round of a loop. It remembers the forms in which it was last rendered, so that a
 * window runs views, writes and counts only for what is new.
 */
export class MessageRun implements Exchange {
  private shown?: { readonly renderer: Renderer; readonly style: string; readonly exchange: ShownExchange };
  private renderings: readonly { readonly key: string; readonly rendered: RenderedRun }[] = [];
  private facts?: { readonly hasCalls: boolean; readonly hasReasoning: boolean; readonly longest: number };

  constructor(
    readonly firstSeq: number,
    readonly messages: readonly Message[],
    /** A fingerprint of the messages, where they were read from a session. */
    private readonly print?: string,
  ) {}

  /** The rendering, where it has been made before. */
  known(form: Form): RenderedRun | undefined {
    const key = this.keyOf(form);
    return this.renderings.find((each) => each.key === key && each.rendered.renderer === form.renderer)
      ?.rendered;
  }

  *render(form: Form): Pausable<RenderedRun> {
    const { renderer, stubs, trim, loop, unsignedBefore } = form;
    const { tools, prices, signer } = renderer;
    let exchange = yield* this.show(form);
    const before = trim.cut?.firstSeq === this.firstSeq ? trim.cut.leaveOutBefore : undefined;
    if (before !== undefined) {
      const [from = before] = loop ? [lastSeqOf(this) + 1] : roundStarts(this);
      const left = (loop ?? this).messages.slice(from - this.firstSeq, before - this.firstSeq);
      exchange = leaveOut(exchange, { firstSeq: from, messages: left }, stubs);
    }
    if (signer && unsignedBefore)
      exchange = withoutStaleReasoning(exchange, signer.withoutThinking, unsignedBefore);
    if (form.emptied) exchange = emptyResults(exchange, prices.count);
    const briefSeq = loop && this.messages[0]?.role === "user" ? this.firstSeq : undefined;
    const trimmed =
      this.trimKey(form) === ""
        ? exchange
        : yield* applyTrim(exchange, {
            trim,
            tools,
            stubs,
            prices,
            briefSeq,
            isPast: form.position === "past",
          });

    const rendered = yield* renderShown(this, trimmed, renderer, form.position, this.reusable(form, trimmed));
    this.renderings = [{ key: this.keyOf(form), rendered }, ...this.renderings.slice(0, FORMS_KEPT - 1)];
    yield;
    return rendered;
  }

  private reusable({ renderer, position, stored }: Form, { shown }: ShownExchange): Reusable | undefined {
    const { print, messages, firstSeq } = this;
    if (print === undefined || position !== "past" || shown.length !== messages.length) return undefined;
    if (shown.some(({ message }, at) => message !== messages[at])) return undefined;
    const key = originKey(renderer, firstSeq, print);
    return { key, stored: stored?.get(key) };
  }

  private *show({ renderer, stubs }: Form): Pausable<ShownExchange> {
    const { tools, prices, unseenCalls } = renderer;
    const { shown } = this;
    if (
      shown?.renderer.tools === tools &&
      shown.renderer.prices.count === prices.count &&
      shown.renderer.unseenCalls === unseenCalls &&
      shown.style === stubs.style
    ) {
      return shown.exchange;
    }
    const exchange = yield* showExchange(this, tools, prices, stubs.capResult, unseenCalls);
    this.shown = { renderer, style: stubs.style, exchange };
    return exchange;
  }

  /** The same for two forms that differ only in what does not touch this run. */
  private keyOf(form: Form): string {
    const { position, stubs, renderer, unsignedBefore, emptied } = form;
    const unsigned = renderer.signer && this.describe().hasReasoning ? this.clamp(unsignedBefore) : 0;
    const trimKey = this.trimKey(form);
    const isPlain = !unsigned && !emptied && trimKey === "" && stubs.style === "";
    return isPlain ? position : `${position} ${stubs.style} ${unsigned} ${emptied} ${trimKey}`;
  }

  private trimKey({ trim: { foldBefore, foldAllBefore, cut }, position }: Form): string {
    if (foldBefore === undefined && !cut) return "";
    const { hasCalls, longest } = this.describe();
    const folds =
      hasCalls && this.clamp(foldBefore) > 0 ? `${this.clamp(foldBefore)} ${this.clamp(foldAllBefore)}` : "";
    if (!cut || this.firstSeq < cut.firstSeq || this.firstSeq > cut.throughSeq) return folds;
    if (position !== "round") return `${folds} ${JSON.stringify(cut)}`;

    // No text has more tokens than three a character.
    const textBound = (cut.textTokens ?? Infinity) < 3 * longest ? cut.textTokens : "";
    const isFolded = this.clamp(foldAllBefore) > lastSeqOf(this);
    const bounds = `${isFolded ? "" : (cut.dataTokens ?? "")}/${textBound}${cut.detached ?? ""}`;
    return bounds === "/" ? folds : `${folds} ${bounds} ${this.clamp(cut.throughSeq)}`;
  }

  private clamp(seq = 0): number {
    return seq <= this.firstSeq ? 0 : Math.min(seq, lastSeqOf(this) + 1);
  }

  private describe(): NonNullable<MessageRun["facts"]> {
    const { messages } = this;
    return (this.facts ??= {
      hasCalls: messages.some(({ toolCalls }) => toolCalls?.length),
      hasReasoning: messages.some(({ reasoning }) => reasoning),
      longest: messages.reduce((most, message) => Math.max(most, saidIn(message)), 0),
    });
  }
}

function saidIn({ role, content, attachments }: Message): number {
  return role === "tool" ? 0 : attachments ? Infinity : content.length;
}
