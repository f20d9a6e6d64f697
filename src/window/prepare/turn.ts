import type { Pausable } from "../../base/pace.js";
import { cutResults } from "../../core/cut-results.js";
import type { Shown, ShownExchange } from "../../core/exchange.js";
import { showExchange, withoutStaleReasoning } from "../../core/show.js";
import { briefMessages, type TurnInputs } from "../inputs.js";
import type { Renderer } from "../render/renderer.js";

/** The brief and the loop, in one of the ways in which a window can show them. */
export interface TurnForm extends ShownExchange {
  readonly cost: number;
  /** Signed reasoning before this message is left out. */
  readonly reasoningFromSeq?: number;
}

/**
 * The turn as it stands and, where its reasoning is signed over the prompt before it, the same without that
 * reasoning. Each is held to `room` as far as it can be.
 */
export function* prepareTurn(inputs: TurnInputs, renderer: Renderer, room: number): Pausable<[TurnForm, ...TurnForm[]]> {
  const { loop, conversation, previous, step } = inputs;
  const firstSeq = conversation.length + 1;
  const messages = [...briefMessages(inputs), ...loop];
  const whole = yield* showExchange({ firstSeq, messages }, renderer.tools, renderer.prices);
  const signer = renderer.provider?.signsPrefix ? renderer.provider.format : undefined;

  function* costOf(shown: readonly Shown[]): Pausable<number> {
    const cost = yield* renderer.price(shown, true);
    yield;
    return cost;
  }
  function* fits(shown: readonly Shown[]): Pausable<boolean> {
    return (yield* costOf(shown)) <= room;
  }
  function* formFrom(reasoningFromSeq: number | undefined): Pausable<TurnForm> {
    let turn = signer && reasoningFromSeq ? withoutStaleReasoning(whole, signer, reasoningFromSeq) : whole;
    let cost = yield* costOf(turn.shown);
    if (cost > room) {
      turn = yield* cutResults(turn, fits, renderer.prices.count);
      cost = yield* costOf(turn.shown);
    }
    return { shown: turn.shown, repairs: turn.repairs, cost, reasoningFromSeq };
  }

  const steady = yield* formFrom(step === undefined ? undefined : previous?.reasoningFromSeq);
  const isSigned = signer && loop.some(({ reasoning }) => reasoning?.provider === signer);
  return isSigned ? [steady, yield* formFrom(firstSeq + messages.length)] : [steady];
}
