/**
 * Removes what deleted rows leave in a SQLite file. `secure_delete` zeroes freed cells and pages, but misses
 * two places: the log keeps old pages whole, and a b-tree page that was rebalanced keeps copies of the cells
 * that it lost in its gap, between the cell pointers and the cells.
 *
 * VACUUM clears both, but stops all writes while it copies the whole store. So the gaps are zeroed in place, a
 * slice at a time, with other writes in between. SQLite never reads a gap, so a crash here harms nothing.
 * The layouts are those of https://www.sqlite.org/fileformat2.html.
 */
import { fdatasyncSync, readFileSync, readSync, statSync, writeSync } from "node:fs";
import type Sqlite from "better-sqlite3";
import { unavailable } from "../sql/database.js";
import { setCheckpoints } from "./handle.js";

const SLICE_BYTES = 4 * 1024 * 1024;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** By a page's first byte: interior and leaf pages, of indexes and of tables. */
const BTREE_HEADER_BYTES: Readonly<Record<number, number>> = { 2: 12, 5: 12, 10: 8, 13: 8 };

/** Other pages start with a page number. Below this one, its first byte is never a b-tree page's. */
const MOST_PAGES = 2 ** 25;

/** Scrubs the slice that starts at a page, and answers where the next starts. A pass starts at page 1. */
export function scrubSlice(handle: Sqlite.Database, fd: number, from: number): number | undefined {
  let next: number | undefined;
  try {
    next = zeroSlice(handle, fd, from);
    return next;
  } finally {
    // During a pass, the log must go on listing every page that is written.
    setCheckpoints(handle, next === undefined ? "automatic" : "manual");
  }
}

function zeroSlice(handle: Sqlite.Database, fd: number, from: number): number | undefined {
  const setting = (name: string) => handle.pragma(name, { simple: true }) as number;
  const log = `${handle.name}-wal`;
  const pageBytes = setting("page_size");
  // Rebalancing renumbers pages, which can move a gap from ahead of the pass to behind it.
  const rewritten = from === 1 ? [] : pagesInLog(log, pageBytes).filter((page) => page < from);
  emptyLog(handle);

  // Windows would refuse reads of the range that SQLite locks, and auto_vacuum adds a kind of page.
  if (process.platform === "win32" || setting("auto_vacuum") !== 0 || setting("page_count") >= MOST_PAGES) {
    handle.exec("vacuum");
    emptyLog(handle);
    return undefined;
  }

  handle.exec("begin immediate");
  try {
    // With the write lock held and the log empty, nothing else can write to the file.
    if (statSync(log).size > 0) throw inUse();
    const end = setting("page_count") + 1;
    const next = Math.min(end, from + SLICE_BYTES / pageBytes);
    for (const page of rewritten) zeroGaps(fd, pageBytes, page, page + 1);
    zeroGaps(fd, pageBytes, from, next);
    if (next < end) return next;
    fdatasyncSync(fd);
    return undefined;
  } finally {
    handle.exec("rollback");
    // Or a cached page would be written back with its old gap.
    handle.pragma("shrink_memory");
  }
}

const inUse = () => unavailable("is in use by another process, so the erasure is not yet complete");

function emptyLog(handle: Sqlite.Database): void {
  const [result] = handle.pragma("wal_checkpoint(truncate)") as { busy: number }[];
  if (result?.busy) throw inUse();
}

function pagesInLog(path: string, pageBytes: number): number[] {
  const log = readFileSync(path);
  const pages = new Set<number>();
  for (
    let at = LOG_HEADER_BYTES;
    at + FRAME_HEADER_BYTES <= log.length;
    at += FRAME_HEADER_BYTES + pageBytes
  ) {
    pages.add(log.readUInt32BE(at));
  }
  return [...pages];
}

/** Page 1 starts with the file's header, so it is passed over. It holds only the schema. */
function zeroGaps(fd: number, pageBytes: number, first: number, end: number): void {
  const position = (first - 1) * pageBytes;
  const pages = Buffer.allocUnsafe((end - first) * pageBytes);
  const read = readSync(fd, pages, 0, pages.length, position);
  const zeros = Buffer.alloc(pageBytes);
  for (let at = 0; at + pageBytes <= read; at += pageBytes) {
    const headerBytes = BTREE_HEADER_BYTES[pages.readUInt8(at)];
    if (headerBytes === undefined) continue;
    const gapStart = headerBytes + 2 * pages.readUInt16BE(at + 3);
    const gapEnd = pages.readUInt16BE(at + 5) || 65_536;
    if (gapStart >= gapEnd || gapEnd > pageBytes) continue;
    if (pages.compare(zeros, gapStart, gapEnd, at + gapStart, at + gapEnd) === 0) continue;
    writeSync(fd, zeros, 0, gapEnd - gapStart, position + at + gapStart);
  }
}
