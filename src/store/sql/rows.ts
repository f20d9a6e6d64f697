import type { Page } from "../store.js";

type Present<T> = { [K in keyof T as null extends T[K] ? never : K]: T[K] } & {
  [K in keyof T as null extends T[K] ? K : never]?: NonNullable<T[K]>;
};

/** SQL's null is the interface's absent. */
export function withoutNulls<T extends object>(fields: T): Present<T> {
  const present: Record<string, unknown> = {};
  for (const key in fields) if (fields[key] !== null) present[key] = fields[key];
  return present as Present<T>;
}

/** `rows` were read with one more than `limit`, to learn whether a page follows. */
export function pageOf<Row, Item>(
  rows: readonly Row[],
  limit: number,
  toItem: (row: Row) => Item,
  position: (row: Row) => string,
): Page<Item> {
  const items = rows.slice(0, limit).map(toItem);
  const last = rows[limit - 1];
  return rows.length > limit && last !== undefined ? { items, next: position(last) } : { items };
}

/** A place in a list that is ordered by time, then by id. */
export function timePosition(createdAt: number, id: string): string {
  return `${createdAt} ${id}`;
}

/** A position that no page gave lies past the end. */
export function readTimePosition(position: string): { createdAt: number; id: string } {
  const [, time, id] = /^(-?\d{1,15}) (.*)$/s.exec(position) ?? [];
  return { createdAt: time === undefined ? Number.MIN_SAFE_INTEGER : Number(time), id: id ?? "" };
}

/** A bound that both databases take as an integer, whatever number the caller had. */
export function toBound(value: number): number {
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, Math.ceil(value)));
}

export function joinRefs(refs: readonly string[]): string {
  return refs.join(" ");
}

export function splitRefs(refs: string): string[] {
  return refs === "" ? [] : refs.split(" ");
}
