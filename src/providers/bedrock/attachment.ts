import type { JsonObject } from "../../base/json.js";
import type { Attachment } from "../../core/message.js";
import { extensionOf, isCommonImage, textOf } from "../media.js";
import { present } from "../members.js";
import { uploadOf } from "../write/attachments.js";
import { shortHash, withoutAccents } from "../write/names.js";

const DOCUMENT_FORMATS = ["pdf", "csv", "doc", "docx", "xls", "xlsx", "html", "txt", "md"];
const MAX_STEM_LENGTH = 100;

export function writeAttachment(attachment: Attachment, seed?: () => string): JsonObject | undefined {
  const { kind, mediaType = "" } = attachment;
  const source = sourceOf(attachment);
  const format = extensionOf(mediaType);
  if (!source) return undefined;
  if (kind === "image") return isCommonImage(mediaType) ? { image: { format, source } } : undefined;
  if (format && mediaType.startsWith("video/")) return { video: { format, source } };
  if (format && mediaType.startsWith("audio/")) return { audio: { format, source } };

  const readable =
    DOCUMENT_FORMATS.find((each) => each === format) ?? (textOf(attachment) ? "txt" : undefined);
  return readable
    ? { document: { format: readable, name: seed && documentName(attachment, seed()), source } }
    : undefined;
}

/** Bedrock fetches only from S3. A file in another account's bucket has the id `<owner>:s3://…`. */
function sourceOf(attachment: Attachment): JsonObject | undefined {
  if (attachment.data !== undefined) return { bytes: attachment.data };
  const location = /^(?:(\d+):)?(s3:\/\/.+)$/.exec(attachment.url ?? uploadOf(attachment, "bedrock") ?? "");
  return location ? { s3Location: present({ uri: location[2], bucketOwner: location[1] }) } : undefined;
}

/** A name may hold only letters, digits, hyphens, brackets and single spaces, and may not repeat in a request. */
function documentName({ name = "", data, url, fileId }: Attachment, seed: string): string {
  const stem = withoutAccents(name.slice(0, MAX_STEM_LENGTH)).replace(/[^A-Za-z0-9()[\]-]+/g, " ");
  return `${stem.slice(0, MAX_STEM_LENGTH).trim() || "document"} (${shortHash(seed + (data ?? url ?? fileId))})`;
}
