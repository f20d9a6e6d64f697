import { fingerprint } from "../../base/fingerprint.js";
import { type Items, itemsOf, listPiece, type OpenObject, openObject, Quoted, ropeOf, type Text } from "../../base/rope.js";
import { isPresent } from "../../core/section.js";
import type { Provider } from "../../providers/provider.js";
import type { TurnInputs } from "../inputs.js";
import { renderBlock } from "../render/section.js";
import type { Window } from "../window.js";

/** The reply up to its receipt. */
export function writePayload(window: Window): OpenObject {
  const { inputs, renderer, blocks, sections } = window;
  const { plan, brief, step } = inputs;
  const { format, model, conversation, rawRequest } = plan.target;
  const { provider } = renderer;
  const history = itemsOf(window.past.map(({ piece }) => piece));
  const known = provider ? [...briefText(window), ...blocks.map(({ text }) => text)] : briefText(window);

  let request: object | undefined;
  let system = blocks[0]?.text;
  if (provider) {
    request = providerBody(provider, window, history);
  } else if (format === "messages") {
    request = { messages: [...blocks.map(({ text }) => ({ role: "system", content: text })), ...history] };
    const members = sections.filter((section) => isPresent(section) && section.kind !== "user");
    system = renderBlock({ place: "system", members }).text;
  }
  const loop = window.turn.shown.slice(brief === undefined ? 0 : 1);

  const payload = {
    id: inputs.id,
    app: plan.version.app,
    version: plan.version.version,
    agent: plan.agentName ?? null,
    step,
    format,
    model,
    system,
    brief,
    attachments: provider ? undefined : inputs.attachments,
    tools: itemsOf(window.tools.specs),
    history: format === undefined && conversation === "messages" ? history : undefined,
    context: blocks.find(({ place }) => place === "context")?.text,
    loop: step !== undefined && !provider ? eachAPiece(loop.map(({ message }) => message)) : undefined,
    request: rawRequest ? undefined : request,
    requestJson: request && rawRequest ? new Quoted(ropeOf(request, known)) : undefined,
  };
  return openObject(payload, ropeOf(payload, known));
}

/** The brief stands in the reply, the body and the request, and is stored once for them all. */
export function briefText({ inputs, sections }: Window): Text[] {
  const user = sections.at(-1);
  return inputs.brief && user?.passage.text === inputs.brief ? [user.text] : [];
}

// The brief, and the context where a provider gives it a message of its own.
const OPENING_ITEMS = 2;

function providerBody(provider: Provider, window: Window, history: readonly Items[]): object {
  const { inputs, renderer, blocks, turn } = window;
  const { model, budget, layout } = inputs.plan;
  const items = turn.items.map((item, index) =>
    layout.marksCache && index === turn.items.length - 1 ? renderer.markCache(item) : item,
  );
  return provider.writeBody({
    model,
    system: blocks[0]?.text.value ?? "",
    tools: itemsOf(window.tools.wire),
    messages: [...history, ...items.slice(0, OPENING_ITEMS), ...eachAPiece(items.slice(OPENING_ITEMS))],
    outputTokens: budget.outputTokens,
    cache: layout.marksCache ? { key: cacheKey(inputs) } : undefined,
  });
}

/** Each step repeats the loop of the one before, so its messages are stored one by one. */
function eachAPiece(items: readonly unknown[]): Items[] {
  return itemsOf(items.map((item) => listPiece([item])));
}

function cacheKey({ plan, subject, session }: TurnInputs): string {
  return `mullion-${fingerprint(JSON.stringify([plan.version.app, plan.agentName, subject, session]))}`;
}
