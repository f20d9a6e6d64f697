import type { JsonObject } from "../../base/json.js";
import type { BodyRules } from "../../core/body-rules.js";
import type { CacheTtl } from "../../core/body-settings.js";
import type { Attachment } from "../../core/message.js";
import { cacheControl } from "../anthropic/write.js";
import { dataUrl, isCommonImage, isWebUrl } from "../media.js";
import { uploadOf } from "../write/attachments.js";
import type { Fragment } from "../write/dialect.js";
import { isBlank } from "../write/text.js";

// What both of OpenAI's formats write alike.

/** An image as a web address or a `data:` URL. */
export function imageUrl(image: Attachment): string | undefined {
  if (image.data !== undefined) return isCommonImage(image.mediaType) ? dataUrl(image) : undefined;
  return isWebUrl(image.url) && isCommonImage(image.mediaType ?? "image/png") ? image.url : undefined;
}

export const openAiUpload = (attachment: Attachment) =>
  uploadOf(attachment, "openai-chat", "openai-responses");

export const textIn = (fragments: readonly Fragment[]): string =>
  fragments.flatMap((fragment) => (fragment.kind === "text" ? [fragment.text] : [])).join("\n\n");

/** A plain string where there is only one text, else a list of parts. */
export function contentOf(fragments: readonly Fragment[], textType: string): string | JsonObject[] {
  const [first] = fragments;
  if (fragments.length === 1 && first?.kind === "text") return first.text;
  return fragments.map((fragment) =>
    "block" in fragment ? fragment.block : { type: textType, text: textIn([fragment]) },
  );
}

/** Content with a cache mark on its last part that can take one, or nothing where none can. */
export function markContent(
  content: unknown,
  textType: string,
  rules: BodyRules,
  ttl?: CacheTtl,
): JsonObject[] | undefined {
  const isClaude = rules.cacheField === "cache_control";
  const mark = isClaude ? cacheControl(ttl) : { prompt_cache_breakpoint: { mode: "explicit" } };
  const parts: JsonObject[] = Array.isArray(content) ? content : [{ type: textType, text: content ?? "" }];
  // Hosts that pass marks on to Claude read them only on text.
  const last = parts.findLastIndex(({ type, text }) =>
    type === textType ? !isBlank(String(text)) : !isClaude,
  );
  return last < 0 ? undefined : parts.with(last, { ...parts[last], ...mark });
}
