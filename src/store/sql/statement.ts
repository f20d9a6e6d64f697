import type { Compilable, Kysely, RawBuilder } from "kysely";
import { LAYOUTS, type Table, type Tables } from "./tables.js";
import { escapeText, unescapeText } from "./text.js";

export type Builder = Kysely<Tables>;
export type Build<Row> = (db: Builder) => Compilable<Row>;
export type Value = string | number | Uint8Array | null;

/** SQL with slots for its values. A connection compiles and prepares it once. */
export interface Statement<Row = unknown> {
  readonly build: (db: Builder, slots: never) => Compilable<Row>;
  /** False for SQL that is built for one use. */
  readonly reused: boolean;
}

export interface Query<Row = unknown> {
  readonly statement: Statement<Row>;
  readonly values: object;
}

/** Declares a statement: `statement<{ id: string }>()((db, p) => db.selectFrom(…).where("id", "=", p.id))`. */
export function statement<Values extends object>() {
  return <Row>(build: (db: Builder, slots: Values) => Compilable<Row>) => {
    const declared: Statement<Row> = { build, reused: true };
    return (values: Values): Query<Row> => ({ statement: declared, values });
  };
}

/** A query off the hot path, built with its values in place. */
export function query<Row>(build: Build<Row>): Query<Row> {
  return { statement: { build, reused: false }, values: {} };
}

export function rawQuery<Row>(raw: RawBuilder<Row>): Query<Row> {
  return query((db) => ({ compile: () => raw.compile(db) }));
}

const RUN_SIZES = [64, 8, 1];

/** Declares a statement over a list. Lists are cut into runs of a few sizes, so that few texts are prepared. */
export function listStatement<Shared extends object, Item extends object>() {
  return <Row>(build: (db: Builder, shared: Shared, items: Item[]) => Compilable<Row>) => {
    const runs = RUN_SIZES.map((size) => {
      const itemSlots = Array.from({ length: size }, (_, index) =>
        slotsOf<Item>((v) => (v as Run).items[index]),
      );
      const sharedSlots = slotsOf<Shared>((v) => (v as Run).shared);
      return { size, statement: { build: (db: Builder) => build(db, sharedSlots, itemSlots), reused: true } };
    });
    return (shared: Shared, items: readonly Item[]): Query<Row>[] => {
      const queries: Query<Row>[] = [];
      let at = 0;
      for (const run of runs) {
        for (; items.length - at >= run.size; at += run.size) {
          queries.push({
            statement: run.statement,
            values: { shared, items: items.slice(at, at + run.size) },
          });
        }
      }
      return queries;
    };
  };
}

interface Run {
  readonly shared: object;
  readonly items: readonly object[];
}

class Slot {
  constructor(
    readonly name: string | symbol,
    readonly take: (values: object) => unknown,
  ) {}
}

/** Stands in for the values while Kysely builds, so that each parameter remembers where it comes from. */
function slotsOf<Values>(within: (values: object) => object | undefined): Values {
  const get = (_: object, key: string | symbol) =>
    new Slot(key, (values) => (within(values) as Record<string | symbol, unknown>)[key]);
  return new Proxy({}, { get }) as Values;
}

export interface Compiled {
  readonly sql: string;
  /** `shrink` is given each text for a column that may be deflated. */
  bind(values: object, shrink?: (text: string) => Value): Value[];
}

export function compile(db: Builder, { build }: Statement): Compiled {
  const {
    sql,
    parameters,
    query: node,
  } = build(
    db,
    slotsOf<never>((values) => values),
  ).compile();
  const into = node.kind === "InsertQueryNode" ? node.into?.table.identifier.name : undefined;
  const deflated = LAYOUTS[into as Table]?.deflated;
  return {
    sql,
    bind: (values, shrink) =>
      parameters.map((parameter) => {
        const isSlot = parameter instanceof Slot;
        const value = isSlot ? parameter.take(values) : parameter;
        if (typeof value !== "string") return (value ?? null) as Value;
        return shrink && isSlot && parameter.name === deflated
          ? shrink(escapeText(value))
          : escapeText(value);
      }),
  };
}

export function toRow(columns: readonly string[], cells: readonly unknown[]): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  for (let index = 0; index < columns.length; index++) {
    const cell = cells[index];
    row[columns[index] as string] = typeof cell === "string" ? unescapeText(cell) : cell;
  }
  return row;
}
