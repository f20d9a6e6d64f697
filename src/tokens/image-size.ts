export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The size in the header of a PNG, JPEG, GIF or WebP: the kinds that providers take. */
export function imageSize(bytes: Buffer): Size | undefined {
  const size = readHeader(bytes);
  return size && size.width > 0 && size.height > 0 ? size : undefined;
}

function readHeader(bytes: Buffer): Size | undefined {
  const has = (at: number, text: string): boolean => bytes.toString("latin1", at, at + text.length) === text;
  if (bytes.length >= 24 && has(0, "\x89PNG")) {
    return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
  }
  if (bytes.length >= 10 && has(0, "GIF8"))
    return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
  if (has(0, "\xff\xd8")) return jpegSize(bytes);
  if (bytes.length < 30 || !has(8, "WEBP")) return undefined;
  if (has(12, "VP8X")) return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 };
  if (has(12, "VP8L")) {
    const bits = bytes.readUInt32LE(21);
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
  }
  return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff };
}

// The markers from C0 to CF start a frame, but for these three, which hold tables.
const TABLES = new Set([0xc4, 0xc8, 0xcc]);

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff;) {
    const marker = bytes.readUInt8(at + 1);
    if (marker >> 4 === 0xc && !TABLES.has(marker)) {
      return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return undefined;
}
