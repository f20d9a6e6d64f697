import type { Readable, Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { letOthersRun, paced, type Pausable } from "../base/pace.js";
import { Defect, figure } from "../core/defect.js";
import type { Limits } from "../core/limits.js";
import { HttpDefect } from "./http-defect.js";
import { tooLarge } from "./parse-request.js";
import { type JsonLimits, readJson } from "./read-json.js";

export interface Body {
  readonly stream: Readable;
  readonly headers: Readonly<Partial<Record<`content-${"type" | "length" | "encoding"}`, string>>>;
  /** Told of bytes as they arrive, after decompression. A defect ends the reading. */
  admit(bytes: number): Defect | undefined;
  /** A quicker way to read UTF-8 bytes. It gives undefined for those that it cannot read. */
  shortcut?(bytes: Buffer): Promise<unknown>;
}

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
// A body that is called ASCII is read as UTF-8, where the web's labels would make it Windows-1252.
const CHARSET = /;\s*charset="?(?!(?:us-)?ascii)([^";\s]+)/i;
const LARGE_BODY_BYTES = 128 * 1024;
const SLICE_BYTES = 1024 * 1024;

const unsupported = (detail: string) => new HttpDefect(415, "request-invalid", detail);
const invalid = (detail: string) => new Defect("request-invalid", detail);
export const notJsonType = () => unsupported("Send JSON, with the header Content-Type: application/json.");

/** The JSON value of a body, or undefined for an empty one. */
export async function readBody(body: Body, limits: Limits & JsonLimits): Promise<unknown> {
  const bytes = await receive(body, limits);
  if (bytes.length === 0) return undefined;
  const type = body.headers["content-type"] ?? "";
  if (!JSON_TYPE.test(type)) throw notJsonType();
  const charset = getBOMEncoding(bytes) ?? normalizeEncoding(CHARSET.exec(type)?.[1] ?? "utf-8");
  if (!charset || charset === "replacement")
    throw unsupported("The charset in Content-Type is unknown. Send UTF-8.");
  // Large bodies that end together would otherwise all start their work in one turn of the event loop.
  if (bytes.length > LARGE_BODY_BYTES) await letOthersRun();
  return (charset === "utf-8" && (await body.shortcut?.(bytes))) || readBytes(bytes, limits, charset);
}

export async function readBytes(bytes: Buffer, limits: JsonLimits, charset = "utf-8"): Promise<unknown> {
  return readJson(await paced(decode(bytes, charset)), limits);
}

// It keeps nothing from a body that it reads in one call.
const UTF_8 = new TextDecoder("utf-8", { fatal: true });

function* decode(bytes: Buffer, charset: string): Pausable<string> {
  const isUsual = charset === "utf-8" && bytes.length <= SLICE_BYTES;
  const decoder = isUsual ? UTF_8 : new TextDecoder(charset, { fatal: true });
  const parts = [];
  try {
    for (let end = SLICE_BYTES; end - SLICE_BYTES < bytes.length; end += SLICE_BYTES) {
      parts.push(decoder.decode(bytes.subarray(end - SLICE_BYTES, end), { stream: end < bytes.length }));
      yield;
    }
  } catch {
    throw invalid(
      `The body is not valid ${charset.toUpperCase()}. Send UTF-8, or name the charset in Content-Type.`,
    );
  }
  return parts.join("");
}

// A sender chooses the size of its chunks, and each costs some hundred bytes until it is joined to others.
const CHUNKS_UNJOINED = 1_024;

function receive({ stream, headers, admit }: Body, { bodyBytes }: Limits): Promise<Buffer> {
  const tooLong = () => tooLarge("bodyBytes", `The body passes the limit bodyBytes, ${figure(bodyBytes)}.`);
  if (Number(headers["content-length"]) > bodyBytes) throw tooLong();
  const decompressor = decompressorFor(headers["content-encoding"]?.toLowerCase());
  const source = decompressor ? stream.pipe(decompressor) : stream;

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let [length, joined] = [0, 0];
    const refuse = (defect: Defect) => {
      source.off("data", take).off("end", end);
      stream.unpipe().resume();
      decompressor?.destroy();
      chunks.length = 0;
      reject(defect);
    };
    const take = (chunk: Buffer) => {
      length += chunk.length;
      const defect = length > bodyBytes ? tooLong() : admit(chunk.length);
      if (defect) return refuse(defect);
      chunks.push(chunk);
      if (chunks.length - joined >= CHUNKS_UNJOINED) chunks.push(Buffer.concat(chunks.splice(joined++)));
    };
    const end = () => resolve(Buffer.concat(chunks.splice(0)));
    source.on("data", take).on("end", end);
    stream.on("error", () => refuse(invalid("The body ended early. Send it again.")));
    decompressor?.on("error", () =>
      refuse(invalid("The body is not compressed as Content-Encoding says, or is cut short.")),
    );
  });
}

function decompressorFor(encoding = ""): Transform | undefined {
  // Some clients put the charset here.
  if (["", "identity", "utf-8"].includes(encoding)) return undefined;
  if (encoding === "gzip" || encoding === "x-gzip") return createGunzip();
  if (encoding === "deflate") return createInflate();
  if (encoding === "br") return createBrotliDecompress();
  throw unsupported("Content-Encoding may be gzip, deflate or br, or left out.");
}
