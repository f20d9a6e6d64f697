import { defectAt } from "../../core/defect.js";
import { isObject, parseExact, RawJson, stringifyExact, type JsonObject } from "../../base/json.js";
import type { Attachment } from "../../core/message.js";
import type { Switch } from "../../core/model.js";

/** One billed thing in a message, whatever format it came in. */
export type Part =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "data"; readonly value: unknown }
  | { readonly kind: "media"; readonly attachment: Attachment }
  | { readonly kind: "reasoning"; readonly text: string; readonly sealed: string }
  | { readonly kind: "tools"; readonly tools: readonly Tool[] }
  | { readonly kind: "held"; readonly what: string }
  | { readonly kind: "call"; readonly name: string; readonly input: unknown }
  | { readonly kind: "result"; readonly name?: string; readonly parts: readonly Part[] };

export interface Entry {
  readonly role: string;
  readonly name?: string;
  readonly parts: readonly Part[];
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly schema: unknown;
  /** The provider decides what the model is shown of it, or runs it and adds what it finds. */
  readonly hidden?: "built-in" | "deferred";
}

/** What a body bills apart from its messages. */
export interface Setup {
  readonly system: readonly Part[];
  readonly tools: readonly unknown[];
  /** Present where the model must call a tool: the tool's name, or empty for any. */
  readonly forcedTool?: string | undefined;
  readonly switches?: readonly Switch[];
  readonly answerSchema?: Tool | undefined;
}

/** Finds what is billed in one wire format. It is lenient: the body may be anyone's. */
export interface BodyReader {
  messagesOf(request: JsonObject): readonly unknown[];
  setupOf(request: JsonObject): Setup;
  readItem(item: JsonObject): Entry;
  readTool(tool: JsonObject): readonly Tool[];
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** A member by its name in camelCase or in snake_case: Gemini takes both, and SDKs differ. */
export function field(value: unknown, name: string): unknown {
  const object = objectOf(value);
  return (
    object[name] ?? object[name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)] ?? undefined
  );
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** Several providers take one item where a list is due. */
export function listOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function offersTools(request: JsonObject): boolean {
  return listOf(request.tools ?? request.functions ?? request.toolConfig).length > 0;
}

export function textPart(value: unknown): Part {
  return { kind: "text", text: textOf(value) };
}

/** Content that is a string or a list of blocks. */
export function partsOf(content: unknown, readBlock: (block: JsonObject) => readonly Part[]): Part[] {
  return listOf(content).flatMap((block) => (isObject(block) ? readBlock(block) : textPart(block)));
}

/** A body with no messages is most likely of another format, and a count of it would mislead. */
export function messagesAt(request: JsonObject, key: string): readonly unknown[] {
  const messages = request[key];
  if (typeof messages === "string" || isObject(messages) || Array.isArray(messages)) return listOf(messages);
  const message = `A body of this format has its messages in "${key}". Add them, or name the body's own format.`;
  throw defectAt("request-invalid", `/request/${key}`, message);
}

/** An image or a file, by its bytes where `source` is a data URL. */
export function mediaAt(kind: Attachment["kind"], source: unknown, detail?: unknown): Part {
  const url = textOf(source);
  return { kind: "media", attachment: { kind, url, detail: textOf(detail) } };
}

export function mediaOf(kind: Attachment["kind"], mediaType: unknown, data: unknown): Part {
  const attachment = { kind, mediaType: textOf(mediaType) };
  return { kind: "media", attachment: typeof data === "string" ? { ...attachment, data } : attachment };
}

/** A tool that the provider runs. Its hidden schema is unknown, so its settings stand in for it. */
export function builtInTool(tool: JsonObject): Tool {
  return {
    name: textOf(tool.name ?? tool.type ?? Object.keys(tool)[0]),
    description: stringifyExact(tool),
    schema: {},
    hidden: "built-in",
  };
}

const LONGEST_WORD = 200;

/** A block of a kind that no reader knows: its strings count as text, or as sealed where they are encoded. */
export function unknownBlock(block: JsonObject): Part[] {
  const [words, encoded]: [string[], string[]] = [[], []];
  const pending: unknown[] = [block];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "number") words.push(String(value));
    else if (typeof value === "string") (isEncoded(value) ? encoded : words).push(value);
    else if (typeof value === "object" && value !== null) {
      for (const member of Object.values(value)) pending.push(member);
    }
  }
  return [textPart(words.join("\n")), { kind: "reasoning", text: "", sealed: encoded.join("") }];
}

function isEncoded(text: string): boolean {
  return text.length > LONGEST_WORD && !/[^\w+/=:;,.-]/.test(text);
}

/** The value that a body holds once it has been sent and parsed, so that it counts the same before and after. */
export function settled(data: unknown): unknown {
  const json = typeof data === "string" ? data : stringifyExact(data ?? {});
  try {
    const value = parseExact(json);
    // Too deep a value fails here, and not in the midst of counting.
    stringifyExact(value);
    return value;
  } catch {
    return new RawJson(json);
  }
}
