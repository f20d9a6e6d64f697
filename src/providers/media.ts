import { imageSize } from "../base/image-size.js";
import type { Attachment } from "../core/message.js";
import { present } from "./members.js";

/** By file extension, which is also how Bedrock names a format. The first for a type is its usual one. */
const MEDIA_TYPES = new Map([
  ["png", "image/png"],
  ["jpeg", "image/jpeg"],
  ["jpg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["heic", "image/heic"],
  ["heif", "image/heif"],
  ["pdf", "application/pdf"],
  ["txt", "text/plain"],
  ["md", "text/markdown"],
  ["csv", "text/csv"],
  ["html", "text/html"],
  ["json", "application/json"],
  ["doc", "application/msword"],
  ["docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"],
  ["xls", "application/vnd.ms-excel"],
  ["xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
  ["mp3", "audio/mpeg"],
  ["wav", "audio/wav"],
  ["aac", "audio/aac"],
  ["flac", "audio/flac"],
  ["ogg", "audio/ogg"],
  ["opus", "audio/opus"],
  ["m4a", "audio/mp4"],
  ["mp4", "video/mp4"],
  ["mov", "video/quicktime"],
  ["mkv", "video/x-matroska"],
  ["webm", "video/webm"],
  ["flv", "video/x-flv"],
  ["mpeg", "video/mpeg"],
  ["mpg", "video/mpeg"],
  ["wmv", "video/x-ms-wmv"],
  ["three_gp", "video/3gpp"],
]);

const ALIASES = new Map([
  ["image/jpg", "image/jpeg"],
  ["audio/mp3", "audio/mpeg"],
  ["audio/x-wav", "audio/wav"],
]);

/** How the first bytes of each type look in base64. */
const OPENINGS = [
  ["iVBORw0KGg", "image/png"],
  ["/9j/", "image/jpeg"],
  ["R0lGOD", "image/gif"],
  ["JVBERi", "application/pdf"],
] as const;

export const mediaTypeOf = (extension: string): string | undefined => MEDIA_TYPES.get(extension);

export function extensionOf(mediaType: string | undefined): string | undefined {
  return [...MEDIA_TYPES].find(([, type]) => type === mediaType)?.[0];
}

/** The image types that every provider takes. */
export const isCommonImage = (mediaType = ""): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mediaType);

export const isWebUrl = (url = ""): boolean => /^https?:\/\//i.test(url);

export const dataUrl = ({ mediaType, data }: Attachment): string => `data:${mediaType};base64,${data}`;

/** The source of an attachment given by URL. A `data:` URL holds the content itself. */
export function sourceAt(url: string): Pick<Attachment, "url" | "data" | "mediaType"> {
  const header = /^data:([^,]{0,200});base64,/i.exec(url);
  if (!header) return { url };
  return present({ mediaType: header[1] || undefined, data: url.slice(header[0].length) });
}

/** Padded standard base64, or nothing where `data` is no base64. Python's Gemini SDK dumps the URL-safe kind. */
export function standardBase64(data: string): string | undefined {
  // Most files are in this form already, and have megabytes to go through.
  if (data !== "" && Buffer.from(data, "base64").toString("base64") === data) return data;
  const digits = data.replace(/\s+/g, "").replace(/={1,2}$/, "");
  if (digits === "" || digits.length % 4 === 1 || /[^\w+/-]/.test(digits)) return undefined;
  const padded = digits.padEnd(Math.ceil(digits.length / 4) * 4, "=");
  return padded.replaceAll("-", "+").replaceAll("_", "/");
}

/** The content of a text file, or nothing where it is another kind of file. */
export function textOf({ mediaType = "", data }: Attachment): string | undefined {
  if (data === undefined || !/^text\/|^application\/(json|xml|yaml)$/.test(mediaType)) return undefined;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.from(data, "base64"));
  } catch {
    return undefined;
  }
}

/** An attachment with clean base64 and the best known media type, and what it takes of a request's caps. */
export interface Medium {
  readonly attachment: Attachment;
  readonly kind: "image" | "document" | "video" | "audio";
  /** Before base64. 0 where the provider fetches it. */
  readonly bytes: number;
  /** The pixels of an image's longer side. 0 where they are not known. */
  readonly side: number;
}

// Each step writes the same attachments again, and each has megabytes to go through.
const media = new WeakMap<Attachment, Medium | undefined>();

/** Nothing where the attachment's data is empty or no base64. */
export function mediumOf(given: Attachment): Medium | undefined {
  if (!media.has(given)) media.set(given, examine(given));
  return media.get(given);
}

/** The attachment as one for which a note stands in. */
export function withhold(given: Attachment): Attachment {
  const withheld: Attachment = { ...given, withheld: true };
  media.set(withheld, mediumOf(given));
  return withheld;
}

function examine(given: Attachment): Medium | undefined {
  const { url, ...rest } = given;
  const source: Attachment = url === undefined ? given : { ...rest, ...sourceAt(url) };
  const data = source.data === undefined ? undefined : standardBase64(source.data);
  if (source.data !== undefined && data === undefined) return undefined;
  const mediaType = bestMediaType({ ...source, data });
  const isImage = mediaType?.startsWith("image/") || source.kind === "image";
  const size = isImage && data ? imageSize(data) : undefined;
  return {
    attachment: present({ ...source, kind: isImage ? "image" : "file", data, mediaType }),
    kind: isImage
      ? "image"
      : ((["video", "audio"] as const).find((kind) => mediaType?.startsWith(kind)) ?? "document"),
    bytes: Buffer.byteLength(data ?? "", "base64"),
    side: size ? Math.max(size.width, size.height) : 0,
  };
}

function bestMediaType({ data = "", name, url, mediaType }: Attachment): string | undefined {
  const label = mediaType?.split(";")[0]?.trim().toLowerCase() ?? "";
  const stated = ALIASES.get(label) ?? label;
  const isWebp = Buffer.from(data.slice(0, 16), "base64").toString("latin1", 8) === "WEBP";
  const byContent = isWebp ? "image/webp" : OPENINGS.find(([opening]) => data.startsWith(opening))?.[1];
  // Claude refuses a JPEG that is labelled as a PNG.
  if (stated) return isCommonImage(stated) && isCommonImage(byContent) ? byContent : stated;
  const byName = (path = "") => mediaTypeOf(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
  return byContent ?? byName(name) ?? byName(url?.split(/[?#]/, 1)[0]);
}
