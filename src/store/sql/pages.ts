import { sql, type SelectQueryBuilder, type SqlBool } from "kysely";
import type { Page, PageQuery } from "../contract/common.js";
import { rowsOf, type Reader } from "./database.js";
import type { Builder } from "./statement.js";
import type { Tables } from "./tables.js";

type Listing<From extends keyof Tables, Row> = (db: Builder) => SelectQueryBuilder<Tables, From, Row>;

/** A page in the order of a column of text, which the rows include. */
export async function pageByName<From extends keyof Tables, Row>(
  reader: Reader,
  { limit, after }: PageQuery,
  column: keyof Row & string,
  listing: Listing<From, Row>,
): Promise<Page<Row>> {
  const name = sql.ref(column);
  const rows = await rowsOf(reader, (db) =>
    listing(db)
      .where(name, after === undefined ? ">=" : ">", after ?? "")
      .orderBy(name)
      .limit(limit + 1),
  );
  return pageOf(rows, limit, (row) => String(row[column]));
}

/** A page with the latest first, by two columns that the rows include. */
export async function pageByTime<From extends keyof Tables, Row>(
  reader: Reader,
  { limit, after }: PageQuery,
  [time, id]: readonly [keyof Row & string, keyof Row & string],
  listing: Listing<From, Row>,
): Promise<Page<Row>> {
  const end = after === undefined ? { createdAt: Number.MAX_SAFE_INTEGER, id: "" } : readTimePosition(after);
  const rows = await rowsOf(reader, (db) =>
    listing(db)
      .where(sql<SqlBool>`(${sql.ref(time)}, ${sql.ref(id)}) < (${end.createdAt}, ${end.id})`)
      .orderBy(sql.ref(time), "desc")
      .orderBy(sql.ref(id), "desc")
      .limit(limit + 1),
  );
  return pageOf(rows, limit, (row) => `${row[time]} ${row[id]}`);
}

/** `rows` were read with one more than `limit`, to learn whether a page follows. */
export function pageOf<Row>(rows: readonly Row[], limit: number, position: (row: Row) => string): Page<Row> {
  const last = rows[limit - 1];
  return rows.length > limit && last
    ? { items: rows.slice(0, limit), next: position(last) }
    : { items: rows };
}

export function mapPage<Row, Item>(page: Page<Row>, toItem: (row: Row) => Item): Page<Item> {
  return { ...page, items: page.items.map(toItem) };
}

/** A place in a list by time is the time, a space and the id. One that no page gave lies past the end. */
export function readTimePosition(position: string): { createdAt: number; id: string } {
  const [, time, id] = /^(-?\d{1,15}) (.*)$/s.exec(position) ?? [];
  return { createdAt: time === undefined ? Number.MIN_SAFE_INTEGER : Number(time), id: id ?? "" };
}
