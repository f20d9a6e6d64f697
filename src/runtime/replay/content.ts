import type { ReplayedTurn } from "../../../schemas/replay.js";
import { fingerprint } from "../../base/fingerprint.js";
import { isObject, type JsonObject, parseExact, stringifyExact } from "../../base/json.js";
import type { Attachment, Message } from "../../core/message.js";
import type { ProviderFormat } from "../../core/settings.js";
import { providerFor } from "../../providers/index.js";

/** A window, recorded or assembled again. It may hold `RawJson`. */
export type Window = ReplayedTurn;

/** A message by what it says. Call ids and signatures differ between any two runs, so they are left out. */
export interface Said {
  readonly role: string;
  readonly text: string;
}

/** What a window holds beside its sections and tools, in the same terms for every format. */
export interface Content {
  readonly history: readonly Said[];
  readonly attachments: readonly string[];
  readonly loop: readonly Said[];
  /** The other fields of a provider's body, as JSON. */
  readonly fields: Readonly<Record<string, string>>;
}

const MESSAGE_FIELDS = ["messages", "input", "contents"];
const FIELDS_TOLD_ELSEWHERE = new Set([
  ...MESSAGE_FIELDS,
  "system",
  "instructions",
  "systemInstruction",
  "model",
]);

export function bodyOf({ request, requestJson }: Window): JsonObject | undefined {
  return requestJson === undefined ? request : (parseExact(requestJson) as JsonObject);
}

export function contentOf(window: Window): Content {
  const body = bodyOf(window) ?? {};
  const listed = MESSAGE_FIELDS.map((name) => body[name]).find(Array.isArray) ?? window.history ?? [];
  const items = listed.filter(isObject).filter(({ role }) => role !== "system" && role !== "developer");
  const { history, attachments, loop } =
    window.format === undefined || window.format === "messages"
      ? {
          history: items as unknown as Message[],
          attachments: window.attachments,
          loop: window.loop as Message[] | undefined,
        }
      : splitAtBrief(providerFor(window.format as ProviderFormat).readMessages(items, "/request"), window);
  const fields = Object.entries(body).filter(([name]) => !FIELDS_TOLD_ELSEWHERE.has(name));
  return {
    history: history.map(said),
    attachments: attachments?.map(describeAttachment) ?? [],
    loop: loop?.map(said) ?? [],
    fields: Object.fromEntries(fields.map(([name, value]) => [name, stringifyExact(value)])),
  };
}

/** A provider's body is one list, whose user messages may also hold sections. Those are compared as sections. */
function splitAtBrief(messages: readonly Message[], { brief = "", context = "", system, step }: Window) {
  const opensTurn = ({ role, content }: Message) => role === "user" && content.includes(brief.trim());
  const at = step ? messages.findLastIndex(opensTurn) : messages.length - 1;
  const history = messages.slice(0, at + 1).flatMap((message, index) => {
    if (message.role !== "user") return [message];
    const sections = [index === 0 ? system : "", index >= at - 1 ? context : "", index === at ? brief : ""];
    const content = sections.reduce(withoutLast, message.content);
    if (content === message.content && index < at) return [message];
    const attachments = index < at ? message.attachments : undefined;
    return content.trim() || attachments ? [{ ...message, content: content.trim(), attachments }] : [];
  });
  return { history, attachments: messages[at]?.attachments, loop: messages.slice(at + 1) };
}

function withoutLast(text: string, part: string): string {
  const at = text.lastIndexOf(part.trim());
  return at < 0 ? text : text.slice(0, at) + text.slice(at + part.trim().length);
}

function said({ role, name, content, isError, attachments = [], toolCalls = [] }: Message): Said {
  const lines = [
    role !== "tool" && name && `[from ${name}]`,
    isError && "[error]",
    content,
    ...attachments.map((attachment) => `[${describeAttachment(attachment)}]`),
    ...toolCalls.map((call) => `→ ${call.name}(${call.arguments})`),
  ];
  return { role, text: lines.filter(Boolean).join("\n") };
}

function describeAttachment({ kind, name, mediaType, detail, data, url, fileId }: Attachment): string {
  const source = data === undefined ? (url ?? fileId) : `#${fingerprint(data).slice(0, 8)}`;
  return [kind, name, mediaType, detail, source].filter(Boolean).join(" ");
}
