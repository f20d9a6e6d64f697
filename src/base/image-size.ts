import { GIF } from "image-size/types/gif";
import { JPG } from "image-size/types/jpg";
import { PNG } from "image-size/types/png";
import { WEBP } from "image-size/types/webp";

export interface Size {
  readonly width: number;
  readonly height: number;
}

// The library's other readers would take a text that starts with "BM" or "P1" for an image.
const KINDS = [PNG, JPG, GIF, WEBP];

// Metadata comes before a JPEG's size, and is seldom longer than this.
const HEADER_CHARS = 512 * 1024;

/** The size in the header of a PNG, JPEG, GIF or WebP, which are the kinds that providers take. */
export function imageSize(base64: string): Size | undefined {
  // The library reads past the end of a truncated image, which in Node's shared pool holds other data.
  const bytes = Buffer.from(new Uint8Array(Buffer.from(base64.slice(0, HEADER_CHARS), "base64")).buffer);
  try {
    const size = KINDS.find((kind) => kind.validate(bytes))?.calculate(bytes);
    return size?.width && size.height ? { width: size.width, height: size.height } : undefined;
  } catch {
    return undefined;
  }
}
