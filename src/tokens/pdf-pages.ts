import { inflateSync } from "node:zlib";

const PAGE = /\/Type\s{0,8}\/Page(?![A-Za-z])/g;

// A small file can inflate without end, so the search has a budget.
const MOST_STREAMS = 200;
const MOST_INFLATED_BYTES = 8 * 1024 * 1024;

/** The page objects in a PDF, those in compressed object streams included. 0 where none can be read. */
export function pdfPages(bytes: Buffer): number {
  let pages = pagesIn(bytes);
  let bytesLeft = MOST_INFLATED_BYTES;
  let at = bytes.indexOf("/ObjStm");
  for (let streams = 0; at !== -1 && streams < MOST_STREAMS && bytesLeft > 0; streams++) {
    const keyword = bytes.indexOf("stream", at);
    const start = keyword === -1 ? 0 : bytes.indexOf("\n", keyword) + 1;
    const end = bytes.indexOf("endstream", start);
    if (start === 0 || end === -1) break;
    try {
      const objects = inflateSync(bytes.subarray(start, end), { maxOutputLength: bytesLeft });
      bytesLeft -= objects.length;
      pages += pagesIn(objects);
    } catch {
      // Encrypted, damaged or too large, and the other streams are likely the same.
      break;
    }
    at = bytes.indexOf("/ObjStm", end);
  }
  return pages;
}

function pagesIn(bytes: Buffer): number {
  return bytes.toString("latin1").match(PAGE)?.length ?? 0;
}
