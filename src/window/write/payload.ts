import { fingerprint } from "../../base/fingerprint.js";
import {
  type Items,
  itemsOf,
  type OpenObject,
  openObject,
  Quoted,
  ropeOf,
  type Text,
} from "../../base/rope.js";
import { isPresent } from "../../core/section.js";
import type { Provider } from "../../providers/provider.js";
import { withClientFields } from "../client.js";
import type { TurnInputs } from "../inputs.js";
import { renderBlock } from "../render/section.js";
import type { SentRun, Window } from "../window.js";

/** The reply up to its receipt. */
export function writePayload(window: Window): OpenObject {
  const { inputs, renderer, blocks, sections } = window;
  const { plan, brief, step } = inputs;
  const { format, model, conversation, rawRequest } = plan.target;
  const { provider } = renderer;
  const history = piecesOf(window.past);
  const [opening, ...rounds] = window.turn;
  // The opening is written out, so that the brief and the context in it are stored once.
  const turn = [...(opening?.sent.piece.items ?? []), ...piecesOf(rounds)];
  const known = provider ? [...briefText(window), ...blocks.map(({ text }) => text)] : briefText(window);

  let request: object | undefined;
  let system = blocks[0]?.text;
  if (provider) {
    request = providerBody(provider, window, [...history, ...turn]);
  } else if (format === "messages") {
    request = { messages: [...blocks.map(({ text }) => ({ role: "system", content: text })), ...history] };
    const members = sections.filter((section) => isPresent(section) && section.kind !== "user");
    system = renderBlock({ place: "system", members }).text;
  }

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
    loop: step !== undefined && !provider ? turn.slice(brief === undefined ? 0 : 1) : undefined,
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

function providerBody(provider: Provider, window: Window, messages: readonly unknown[]): object {
  const { inputs, blocks } = window;
  const { model, budget, layout, client, settings } = inputs.plan;
  const body = provider.writeBody({
    model,
    system: blocks[0]?.text.value ?? "",
    tools: itemsOf(window.tools.wire),
    messages,
    outputTokens: budget.outputTokens,
    cache: layout.marksCache ? { key: cacheKey(inputs) } : undefined,
    settings: window.tools.settings,
  });
  return client ? withClientFields(body, client, settings.budget?.outputTokens !== undefined) : body;
}

function piecesOf(runs: readonly SentRun[]): Items[] {
  return itemsOf(runs.map(({ sent }) => sent.piece));
}

function cacheKey({ plan, subject, session }: TurnInputs): string {
  return `mullion-${fingerprint(JSON.stringify([plan.version.app, plan.agentName, subject, session]))}`;
}
