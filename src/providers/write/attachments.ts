import { Defect } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Attachment, Message } from "../../core/message.js";
import { normalise } from "../media.js";
import { quote } from "../quote.js";
import type { Dialect } from "./dialect.js";
import type { Report } from "./report.js";

/** An attachment's block, or the note that stands in for it. */
export type Attached = { readonly attachment: Attachment; readonly block: JsonObject } | string;

interface Place {
  readonly dialect: Dialect;
  readonly current: boolean;
  readonly report: Report;
  readonly seed: () => string;
  /** Gathers the attachments that become notes. */
  readonly omitted: Attachment[];
}

/**
 * What the provider cannot take is refused while the caller can still send something else. From a past
 * exchange or from the model it becomes a note, since a refusal would then spoil the session for good.
 */
export function writeAttachments(
  message: Message,
  { dialect, current, report, seed, omitted }: Place,
): Attached[] {
  const fromModel = message.role === "assistant";
  return (message.attachments ?? []).map((given, index) => {
    const attachment = normalise(given);
    const takes = attachment && (!fromModel || dialect.takesAssistantMedia);
    const block = takes && dialect.writeAttachment(attachment, () => `${seed()}/${index}`);
    if (block) return { attachment, block };

    const what = describe(attachment ?? given);
    const why = attachment ? sourceOf(attachment, fromModel) : "whose data is not base64";
    const fault = `The ${dialect.format} format cannot take the ${what} ${why}`;
    if (current && !fromModel) {
      throw new Defect(
        "format-unsupported",
        `${fault}. Send it as base64 data with a mediaType that this provider reads, or use another format.`,
      );
    }
    omitted.push(given);
    report("attachment-omitted", `${fault}, so a note stands in for it.`);
    return `[Attachment not shown: ${what}]`;
  });
}

function describe({ kind, name, mediaType, url }: Attachment): string {
  const label = name ?? url;
  return [kind, label && quote(label), mediaType && `of type ${quote(mediaType)}`].filter(Boolean).join(" ");
}

function sourceOf({ url, fileId, provider }: Attachment, fromModel: boolean): string {
  if (fromModel) return "in an assistant message";
  if (fileId !== undefined) return `uploaded${provider ? ` to ${quote(provider)}` : ""} as ${quote(fileId)}`;
  return url === undefined ? "given as data" : "given by URL";
}

/** The id of an upload that one of `formats` holds. An upload that names no provider is taken on trust. */
export function uploadOf({ fileId, provider }: Attachment, ...formats: string[]): string | undefined {
  return provider === undefined || formats.includes(provider) ? fileId || undefined : undefined;
}
