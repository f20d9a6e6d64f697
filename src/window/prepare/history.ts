import { type Pausable, paced } from "../../base/pace.js";
import type { Past } from "../../core/history.js";
import { isPresent } from "../../core/section.js";
import { isFrozen, isWhole } from "../inputs.js";
import type { Form, MessageRun } from "../render/message-run.js";
import type { RenderedRun } from "../render/rendered-run.js";
import type { Trim } from "../trim/trim.js";
import type { Stage } from "./stage.js";

export function pastForm({ inputs, renderer, stubs }: Stage, trim: Trim): Form {
  const unsignedBefore = renderer.shape.conversation === "system" ? undefined : Infinity;
  return { renderer, stubs, trim, position: "past", unsignedBefore, stored: inputs.renderings };
}

/** Renders past exchanges, the newest first, until no window could hold more. It reads further back as it must. */
export async function prepareHistory(stage: Stage, trim: Trim, room: number): Promise<Past<RenderedRun>> {
  const { inputs, renderer } = stage;
  const { plan, conversation, contents } = inputs;
  const { summary, frozen } = stage.candidates;
  const form = pastForm(stage, trim);
  const { length } = conversation;
  const before = isFrozen(contents) ? contents.history : undefined;
  // A turn opens with the latest exchange even where the last window had no room for it.
  const fromSeq = before || inputs.fromSeq === undefined ? inputs.fromSeq : Math.min(inputs.fromSeq, length);
  const memoryWindow = before ? undefined : plan.memoryWindow;
  const isTranscript = plan.target.conversation === "system";
  // A frozen transcript keeps all that it has. A start that is held but not remembered is derived from everything.
  const isBounded = !(frozen && isTranscript) && !(plan.layout.holdsStart && fromSeq === undefined);
  const firstWanted = Math.max(1, fromSeq ?? 1, isBounded ? length + 1 - (memoryWindow ?? length) : 1);
  const summaryCost = summary && renderer.prices.system(summary.passage.tokens(renderer.prices.weigh));

  const rendered: RenderedRun[] = [];
  let firstSeq = length + 1;
  let tokens = 0;
  function wantsMore(): boolean {
    if (firstSeq <= firstWanted) return false;
    // What a summary covers is shown only where there is no room for the summary itself.
    const isSummarised = summary && firstSeq <= summary.throughSeq + 1 && isPresent(summary);
    return (
      !isBounded ||
      rendered.length === 0 ||
      tokens <= (isSummarised ? Math.min(room, summaryCost ?? 0) : room)
    );
  }
  function take(next: RenderedRun): boolean {
    rendered.push(next);
    firstSeq = next.firstSeq;
    tokens += next.cost;
    return wantsMore();
  }
  const renderThoseRead = () =>
    wantsMore() && paced(renderBack(conversation.exchanges, rendered.length, form, take));

  await renderThoseRead();
  let more = Math.max(1000, Math.ceil(room / 4), room - tokens);
  for (; wantsMore() && conversation.readEarlier; more *= 2) {
    await conversation.readEarlier(more);
    await renderThoseRead();
  }

  rendered.reverse();
  // A frozen transcript is a section already, and has been paid for as one.
  const exchanges =
    frozen && isTranscript ? rendered.map((exchange) => ({ ...exchange, cost: 0 })) : rendered;
  return {
    exchanges,
    length,
    isTranscript: isTranscript && !frozen,
    memoryWindow,
    fromSeq:
      before || fromSeq === undefined
        ? fromSeq
        : Math.max(1, Math.min(fromSeq, rendered.at(-1)?.firstSeq ?? fromSeq)),
    before: before && (frozen ? before : { ...before, summarised: 0 }),
  };
}

/** Goes back from before the newest `done`, for as long as `take` asks for more. */
function* renderBack(
  exchanges: readonly MessageRun[],
  done: number,
  form: Form,
  take: (run: RenderedRun) => boolean,
): Pausable<void> {
  for (let at = exchanges.length - 1 - done; at >= 0; at--) {
    const exchange = exchanges[at] as MessageRun;
    if (!isWhole(exchange) || !take(exchange.known(form) ?? (yield* exchange.render(form)))) return;
  }
}
