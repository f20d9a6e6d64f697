import { type Pausable, paced } from "../../base/pace.js";
import type { Past } from "../../core/history.js";
import { isPresent } from "../../core/section.js";
import type { SummarySection } from "../../core/summary.js";
import { isFrozen, type TurnInputs } from "../inputs.js";
import type { RenderedExchange } from "../render/past-exchange.js";
import type { Renderer } from "../render/renderer.js";

/** Renders past exchanges, the newest first, until no window could hold more. It reads further back as it must. */
export async function prepareHistory(
  inputs: TurnInputs,
  renderer: Renderer,
  room: number,
  summary: SummarySection | undefined,
): Promise<Past<RenderedExchange>> {
  const { plan, conversation, contents, fromSeq } = inputs;
  const { length } = conversation;
  const before = isFrozen(contents) ? contents.history : undefined;
  const memoryWindow = before ? undefined : plan.memoryWindow;
  const isTranscript = plan.target.conversation === "system";
  // A start that is held but not remembered is derived from all of the conversation.
  const isBounded = !before && !(plan.layout.holdsStart && fromSeq === undefined);
  const firstWanted = Math.max(fromSeq ?? 1, isBounded ? length + 1 - (memoryWindow ?? length) : 1);
  const summaryCost = summary && renderer.prices.system(summary.passage.tokens(renderer.prices.weigh));

  const rendered: RenderedExchange[] = [];
  let [firstSeq, tokens] = [length + 1, 0];
  function wantsMore(): boolean {
    if (firstSeq <= firstWanted) return false;
    // What a summary covers is shown only where there is no room for the summary itself.
    const isSummarised = summary && firstSeq <= summary.throughSeq + 1 && isPresent(summary);
    return !isBounded || tokens <= (isSummarised ? Math.min(room, summaryCost ?? 0) : room);
  }
  function* renderThoseRead(): Pausable<void> {
    const { exchanges } = conversation;
    for (let at = exchanges.length - 1 - rendered.length; wantsMore(); at--) {
      const exchange = exchanges[at];
      if (!exchange || (exchange.firstSeq > 1 && exchange.messages[0]?.role !== "user")) return;
      let next = exchange.renderedBy(renderer);
      if (!next) {
        next = yield* exchange.render(renderer);
        yield;
      }
      rendered.push(next);
      [firstSeq, tokens] = [next.firstSeq, tokens + next.cost];
    }
  }

  await paced(renderThoseRead());
  let more = Math.max(1000, Math.ceil(room / 4), room - tokens);
  for (; wantsMore() && conversation.readEarlier; more *= 2) {
    await conversation.readEarlier(more);
    await paced(renderThoseRead());
  }

  rendered.reverse();
  // A frozen transcript is a section already, and has been paid for as one.
  const exchanges = before && isTranscript ? rendered.map((exchange) => ({ ...exchange, cost: 0 })) : rendered;
  return { exchanges, length, isTranscript: isTranscript && !before, memoryWindow, fromSeq, before };
}
