import { createHash } from "node:crypto";
import type { Page, PageQuery } from "../../schemas/common.js";
import { defectAt } from "../core/defect.js";
import type { Page as StorePage, PageQuery as StorePageQuery } from "../store/store.js";

/** A cursor is good only for the kind of list that gave it. */
export type ListName =
  | "turns"
  | "steps"
  | "usage"
  | "apps"
  | "versions"
  | "sessions"
  | "subjects"
  | "messages"
  | "memory"
  | "state"
  | "search";

const DEFAULT_PAGE_SIZE = 50;
const CHECK_BYTES = 6;

/** The caller's page, in the store's terms. An empty cursor starts the list, as a typed client's does. */
export function readPage(query: PageQuery, list: ListName = "turns"): StorePageQuery {
  const limit = query.limit ?? DEFAULT_PAGE_SIZE;
  return query.cursor ? { limit, after: readCursor(query.cursor, list) } : { limit };
}

export function toPage<Stored, Item>(
  page: StorePage<Stored>,
  map: (stored: Stored) => Item,
  list: ListName = "turns",
): Page<Item> {
  return {
    items: page.items.map((stored) => map(stored)),
    nextCursor: page.next === undefined ? null : writeCursor(page.next, list),
  };
}

// The check makes a clipped or misplaced cursor an error, where it would silently skip or repeat items.
// It is no secret: a cursor grants nothing. JSON carries the lone surrogates that UTF-8 would lose.
function writeCursor(position: string, list: ListName): string {
  const body = Buffer.from(JSON.stringify(position));
  const check = createHash("sha256").update(list).update(body).digest().subarray(0, CHECK_BYTES);
  return Buffer.concat([check, body]).toString("base64url");
}

function readCursor(cursor: string, list: ListName): string {
  const position = parsePosition(Buffer.from(cursor, "base64url").subarray(CHECK_BYTES).toString());
  if (position !== undefined && writeCursor(position, list) === cursor) return position;
  throw defectAt(
    "request-invalid",
    "/cursor",
    `This cursor did not come from a list of ${list}. Send a page's nextCursor unchanged, or none to start again.`,
  );
}

function parsePosition(json: string): string | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}
