import type { Shown } from "../core/exchange.js";
import type { Block } from "../core/layout.js";
import type { Attachment } from "../core/message.js";
import { BREAK } from "../core/passage.js";
import type { Provider } from "../providers/provider.js";
import { escape, itemsOf, type KnownTexts, Quoted, type Rope, ropeOf, Spliced, Text } from "../base/rope.js";
import { fingerprint } from "../base/fingerprint.js";
import type { Plan } from "./plan.js";
import type { WrittenSection } from "./section-text.js";
import type { WrittenExchange } from "./write-past.js";
import { listPiece, type WrittenTools } from "./write-tools.js";
import type { Writer, WrittenMessages } from "./writer.js";

/** Whose window it is. */
export interface Identity {
  readonly id: string;
  readonly step?: number;
  readonly session?: string;
  readonly subject?: string;
  readonly brief?: string;
  readonly attachments?: readonly Attachment[];
}

export interface JoinedBlock extends Block<WrittenSection> {
  readonly text: Text;
  value(): string;
}

const ESCAPED_BREAK = escape(BREAK);

export function joinBlock({ place, members }: Block<WrittenSection>): JoinedBlock {
  let value: string | undefined;
  return {
    place,
    members,
    text: new Text(members.flatMap(({ text }, index) => (index === 0 ? [text] : [ESCAPED_BREAK, text]))),
    value: () =>
      (value ??= members.reduce((all, { passage }, n) => all + (n === 0 ? "" : BREAK) + passage.text, "")),
  };
}

export interface PayloadParts {
  readonly identity: Identity;
  readonly plan: Plan;
  readonly writer: Writer;
  readonly tools: WrittenTools;
  readonly present: readonly WrittenSection[];
  readonly blocks: readonly JoinedBlock[];
  readonly past: readonly WrittenExchange[];
  readonly shown: readonly Shown[];
  readonly turn: WrittenMessages;
  readonly known: KnownTexts;
}

/** The reply up to its receipt: an object that is not yet closed. */
export function writePayload(parts: PayloadParts): Rope {
  const { identity, plan, writer, blocks, present } = parts;
  const { format, model, conversation, rawRequest } = plan.target;
  const history = itemsOf(parts.past.map(({ piece }) => piece));

  let request: Rope | undefined;
  let system = blocks[0]?.text;
  if (writer.provider) {
    request = providerBody(writer.provider, parts, history);
  } else if (format === "messages") {
    request = ropeOf({
      messages: [...blocks.map(({ text }) => ({ role: "system", content: text })), ...history],
    });
    system = joinBlock({
      place: "system",
      members: present.filter(({ receipt }) => receipt.id !== "user"),
    }).text;
  }
  const loop = parts.shown.slice(identity.brief === undefined ? 0 : 1);

  const payload = ropeOf(
    {
      id: identity.id,
      app: plan.version.app,
      version: plan.version.version,
      agent: plan.agentName ?? null,
      step: identity.step,
      format,
      model,
      system,
      brief: identity.brief,
      attachments: writer.provider ? undefined : identity.attachments,
      tools: itemsOf(parts.tools.specs),
      history: format === undefined && conversation === "messages" ? history : undefined,
      context: blocks.find(({ place }) => place === "context")?.text,
      loop:
        identity.step !== undefined && !writer.provider
          ? eachAPiece(loop.map(({ message }) => message))
          : undefined,
      request: request && !rawRequest ? new Spliced(request) : undefined,
      requestJson: request && rawRequest ? new Spliced([new Quoted(request)]) : undefined,
    },
    parts.known,
  );
  return payload.with(-1, (payload.at(-1) as string).slice(0, -1));
}

// The brief, and the context where a provider gives it a message of its own.
const OPENING_ITEMS = 2;

function providerBody(provider: Provider, parts: PayloadParts, history: readonly Spliced[]): Rope {
  const { plan, writer, blocks, turn } = parts;
  const caches = plan.target.layout === "cache";
  const items = turn.items.map((item, index) =>
    caches && index === turn.items.length - 1 ? writer.markCache(item) : item,
  );
  const known = parts.known.concat(blocks.map((block) => [block.value(), block.text] as const));
  const body = provider.writeBody({
    model: plan.model,
    system: blocks[0]?.value() ?? "",
    tools: itemsOf(parts.tools.wire),
    messages: [...history, ...items.slice(0, OPENING_ITEMS), ...eachAPiece(items.slice(OPENING_ITEMS))],
    outputTokens: plan.budget.outputTokens,
    cache: caches ? { key: cacheKey(parts) } : undefined,
  });
  return ropeOf(body, known);
}

/** Each step repeats the loop of the one before, so its messages are stored one by one. */
function eachAPiece(items: readonly unknown[]): Spliced[] {
  return itemsOf(items.map((item) => listPiece([item])));
}

function cacheKey({ plan, identity }: PayloadParts): string {
  return `mullion-${fingerprint(JSON.stringify([plan.version.app, plan.agentName, identity.subject, identity.session]))}`;
}
