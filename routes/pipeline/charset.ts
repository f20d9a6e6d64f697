import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";
import { TextDecoder } from "node:util";
import { Defect } from "../../src/core/defect.js";
import { paced, type Pausable } from "../../src/base/pace.js";
import { HttpDefect } from "./problem.js";

const SLICE_BYTES = 1024 * 1024;

/** The text of a body. Bytes that its charset does not allow are refused, never replaced. */
export function decode(bytes: Buffer, contentType: string): string | Promise<string> {
  const marked = markedCharset(bytes);
  const charset = marked ?? /;\s*charset="?([^";\s]+)/i.exec(contentType)?.[1] ?? "utf-8";
  // ASCII is a part of UTF-8, where TextDecoder would take it for Windows-1252.
  if (!/^(utf-?8|(us-)?ascii)$/i.test(charset)) return paced(decodeInSlices(bytes, decoderFor(charset)));

  if (!isUtf8(bytes)) throw notInCharset("UTF-8");
  const content = marked ? bytes.subarray(3) : bytes;
  if (content.length <= SLICE_BYTES) return content.toString();
  return paced(decodeInSlices(content, new StringDecoder()));
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string;
}

function* decodeInSlices(bytes: Buffer, decoder: Decoder): Pausable<string> {
  const parts = [];
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    parts.push(decoder.write(bytes.subarray(start, start + SLICE_BYTES)));
    yield;
  }
  return [...parts, decoder.end()].join("");
}

function decoderFor(charset: string): Decoder {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(charset, { fatal: true });
  } catch {
    throw new HttpDefect(415, "request-invalid", "The charset in Content-Type is unknown. Send UTF-8.");
  }
  const read = (bytes?: Buffer) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw notInCharset(decoder.encoding);
    }
  };
  return { write: read, end: () => read() };
}

/** What a byte order mark says, which outranks the header. */
function markedCharset(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : undefined;
}

function notInCharset(charset: string): Defect {
  const detail = `The body is not valid ${charset}. Send UTF-8, or name the charset in Content-Type.`;
  return new Defect("request-invalid", detail);
}
