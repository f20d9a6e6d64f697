import type { JsonObject } from "../../base/json.js";
import type { BodyRules } from "../../core/body-rules.js";
import { figure } from "../../core/defect.js";
import type { Attachment, Message } from "../../core/message.js";
import { type Medium, mediumOf } from "../media.js";
import { quote } from "../quote.js";
import type { Dialect, Writing } from "./dialect.js";

/** An attachment's block, or the note that stands in for it. */
export type Attached = { readonly attachment: Attachment; readonly block: JsonObject } | string;

/** `medium` is there if the model takes the attachment by itself, and `fault` if this body cannot hold it. */
type Verdict =
  { readonly medium: Medium } | { readonly medium?: Medium; readonly fault: string; readonly fix: string };

const READABLE = "Send it as base64 data with a mediaType that this provider reads, or use another format.";
const SMALLER = "Send fewer or smaller attachments.";

export function sendable(
  given: Attachment,
  role: Message["role"],
  dialect: Dialect,
  rules: BodyRules,
): Verdict {
  const medium = mediumOf(given);
  const cannot = (why: string, fix = READABLE) => ({
    fault: `The ${dialect.format} format cannot take the ${describe(given)} ${why}`,
    fix,
  });
  const tooLarge = (size: number, most: number, unit: string) =>
    cannot(`with ${figure(size)} ${unit}, where the most is ${figure(most)}`, SMALLER);
  if (!medium) return cannot(given.data === "" ? "whose data is empty" : "whose data is not base64");
  if (role === "assistant" && !dialect.takesAssistantMedia) return cannot("in an assistant message");
  if (!dialect.writeAttachment(medium.attachment, rules)) return cannot(sourceOf(medium.attachment));

  const { kind, side, bytes } = medium;
  const { maxImageSide = Infinity, maxImageBytes = Infinity, maxDocumentBytes = Infinity } = rules;
  const maxBytes = kind === "image" ? maxImageBytes : kind === "document" ? maxDocumentBytes : Infinity;
  if (side > maxImageSide) return tooLarge(side, maxImageSide, "pixels on a side");
  if (bytes > maxBytes) return tooLarge(bytes, maxBytes, "bytes");
  return given.withheld ? { medium, ...cannot("within the limits of one request", SMALLER) } : { medium };
}

export function writeAttachments({ role, attachments = [] }: Message, writing: Writing): Attached[] {
  const { dialect, rules, report } = writing;
  return attachments.map((given, index) => {
    const sent = sendable(given, role, dialect, rules);
    if ("fault" in sent) {
      writing.omitted.push(given);
      report("attachment-omitted", `${sent.fault}, so a note stands in for it.`);
      return `[Attachment not shown: ${describe(given)}]`;
    }
    const { attachment } = sent.medium;
    const block = dialect.writeAttachment(attachment, rules, () => `${writing.seed()}/${index}`);
    return { attachment, block: block as JsonObject };
  });
}

function describe(given: Attachment): string {
  const { kind, name, mediaType, url } = mediumOf(given)?.attachment ?? given;
  const label = name ?? url;
  return [kind, label && quote(label), mediaType && `of type ${quote(mediaType)}`].filter(Boolean).join(" ");
}

function sourceOf({ url, fileId, provider }: Attachment): string {
  if (fileId !== undefined) return `uploaded${provider ? ` to ${quote(provider)}` : ""} as ${quote(fileId)}`;
  return url === undefined ? "given as data" : "given by URL";
}

/** The id of an upload that one of `formats` holds. An upload that names no provider is taken on trust. */
export function uploadOf({ fileId, provider }: Attachment, ...formats: string[]): string | undefined {
  return provider === undefined || formats.includes(provider) ? fileId || undefined : undefined;
}
