import type { TurnRequest } from "../../../schemas/turn.js";
import { paced } from "../../base/pace.js";
import { admit } from "../../core/admit.js";
import type { Message } from "../../core/message.js";
import type { OfferedTools } from "../../core/tools.js";
import { type Catalogue, catalogueFor } from "../../window/catalogue/catalogue.js";
import { briefMessages, type Conversation } from "../../window/inputs.js";
import { Loop } from "../../window/loop.js";
import { planWindow } from "../../window/plan.js";
import type { RenderedSection } from "../../window/render/section.js";
import type { Window } from "../../window/window.js";
import { bytesOfExchange, type OwnedCache } from "../caches.js";
import type { Runtime } from "../runtime.js";
import { conversationOf } from "./load-recorded.js";
import type { RecordedTurn } from "./recorded.js";

/** A turn as far as one of its windows: all that its next step builds on. */
export interface Progress {
  readonly step: number;
  readonly opened: TurnRequest;
  readonly conversation: Conversation;
  readonly loop: Loop;
  readonly sections: readonly RenderedSection[];
  /** Without those loaded from the catalogue. */
  readonly tools: OfferedTools;
  readonly catalogue?: Catalogue;
  /** About the memory that `loop` holds. */
  readonly loopBytes: number;
}

/** A turn as far as its latest window. Only the steps that this process has not made itself are read. */
export async function progressOf(runtime: Runtime, turn: RecordedTurn): Promise<Progress> {
  const { id, latestStep } = turn.stored;
  const cached = cacheOf(runtime, turn).get(id);
  if (cached?.step === latestStep) return cached;

  const known = cached && cached.step < latestStep ? cached : await openingOf(runtime, turn);
  const added = await turn.messagesAfter(known.step);
  return {
    ...known,
    step: latestStep,
    loop: known.loop.with(added),
    loopBytes: known.loopBytes + bytesOf(added),
    sections: await (await turn.holderOfSections(turn.latest)).sections(),
  };
}

/** A turn's request and its own exchange, which is all that a finish needs. */
export async function exchangeOf(
  runtime: Runtime,
  turn: RecordedTurn,
): Promise<{ opened: TurnRequest; messages: Message[] }> {
  const cached = cacheOf(runtime, turn).get(turn.stored.id);
  if (cached?.step === turn.stored.latestStep)
    return { opened: cached.opened, messages: cached.loop.messages };
  const opened = await turn.request();
  return { opened, messages: [...briefMessages(opened), ...(await turn.messagesAfter(0))] };
}

async function openingOf(runtime: Runtime, turn: RecordedTurn): Promise<Omit<Progress, "sections">> {
  const opened = await turn.request();
  const plan = planWindow(await runtime.versions.resolve(turn.stored.app, turn.stored.version), opened);
  const choice = turn.opening.record.receipt.catalogue;
  const all = (await turn.tools()).slice(0, -(choice?.loaded.length ?? 0) || undefined);
  const scope = choice && (await paced(admit(plan.version.definition.ambient, await turn.scope())));
  const declared =
    all.length -
    (opened.tools?.filter(({ offer }) => !offer).length ?? 0) -
    (opened.deliverable ? 1 : 0) -
    all.filter((tool) => "builtin" in tool).length;
  const brief = briefMessages(opened);
  return {
    step: 0,
    opened,
    conversation: await conversationOf(runtime, turn, opened, plan),
    loop: Loop.of(turn.seen.length + 1, brief),
    loopBytes: bytesOf(brief),
    tools: { declared: all.slice(0, declared), added: all.slice(declared) },
    catalogue:
      scope && (await catalogueFor(plan, scope, opened, runtime.caches.of("catalogues", turn.stored))),
  };
}

/** The same turn one window further. */
export function advanced(
  before: Pick<Progress, "opened" | "loopBytes">,
  window: Window,
  added: readonly Message[],
): Progress {
  const { step = 0, conversation, loop, catalogue } = window.inputs;
  const { offered } = window.tools;
  const fixed = offered.added.length - (window.choices.catalogue?.loaded.length ?? 0);
  const { opened, loopBytes } = before;
  return {
    step,
    opened,
    conversation,
    loop,
    sections: window.sections,
    tools: { ...offered, added: offered.added.slice(0, fixed) },
    catalogue,
    loopBytes: loopBytes + bytesOf(added),
  };
}

// Of the sections and the past, in all their forms.
const BYTES_A_TOKEN = 24;

export function keepProgress(
  runtime: Runtime,
  turn: RecordedTurn,
  progress: Progress,
  { spend }: Window,
): void {
  const { history, providerHistory } = progress.opened;
  const held =
    (history ?? providerHistory)
      ? progress.conversation.exchanges.reduce((sum, each) => sum + bytesOfExchange(each), 0)
      : 0;
  const bytes =
    progress.loopBytes + held + BYTES_A_TOKEN * (spend.tools + spend.system + spend.context + spend.history);
  cacheOf(runtime, turn).set(turn.stored.id, progress, bytes);
}

export function dropProgress(runtime: Runtime, turn: RecordedTurn): void {
  cacheOf(runtime, turn).delete(turn.stored.id);
}

function cacheOf({ caches }: Runtime, { stored }: RecordedTurn): OwnedCache<Progress> {
  return caches.of("progress", stored);
}

function bytesOf(messages: readonly Message[]): number {
  return bytesOfExchange({ firstSeq: 1, messages });
}
