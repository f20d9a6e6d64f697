/** The plain queries, which name rows by their columns' values. Each shape is prepared once. */
import { sql, type Kysely, type SqlBool } from "kysely";
import { listStatement, statement, type Builder, type Query } from "./statement.js";
import { LAYOUTS, type Table, type Tables } from "./tables.js";

type Name = keyof Tables;
type Cells = Record<string, unknown>;
/** A column that is left out takes its default. */
type Some<T extends Name> = Partial<Tables[T]>;
type Column<T extends Name> = keyof Tables[T] & string;

const shapes = new Map<string, unknown>();

function once<Declared>(shape: readonly unknown[], declare: () => Declared): Declared {
  const key = shape.join(";");
  if (!shapes.has(key)) shapes.set(key, declare());
  return shapes.get(key) as Declared;
}

const anyTable = (db: Builder) => db as unknown as Kysely<Record<string, Cells>>;
const pick = (columns: readonly string[], p: Cells) => Object.fromEntries(columns.map((c) => [c, p[c]]));

export function matching(columns: readonly string[], p: Cells) {
  const tests = columns.map((column) => sql`${sql.ref(column)} = ${p[column]}`);
  return sql<SqlBool>`${sql.join(tests, sql` and `)}`;
}

export function select<T extends Name>(table: T, where: Some<T>): Query<Tables[T]> {
  const by = Object.keys(where);
  return once(["select", table, by], () =>
    statement<Cells>()((db, p) => anyTable(db).selectFrom<string>(table).selectAll().where(matching(by, p))),
  )(where) as Query as Query<Tables[T]>;
}

/** The rows all have the same columns. */
export function insert<T extends Name>(table: T, rows: readonly Some<T>[]): Query[] {
  const columns = Object.keys(rows[0] ?? {});
  return once(["insert", table, columns], () =>
    listStatement<object, Cells>()((db, _, slots) =>
      anyTable(db)
        .insertInto(table)
        .values(slots.map((p) => pick(columns, p))),
    ),
  )({}, rows);
}

/**
 * Inserts a row or, where its key is taken, sets only the columns to `replace`. With `ifTurn` it does so only
 * where that turn is there, and so can travel with an opening that may be refused.
 */
export function put<T extends Table>(
  table: T,
  row: Some<T>,
  { replace = [], ifTurn }: { replace?: readonly Column<T>[]; ifTurn?: string } = {},
): Query {
  const columns = Object.keys(row);
  return once(["put", table, columns, replace, ifTurn === undefined], () =>
    statement<Cells>()((db, p) => {
      const turn = anyTable(db).selectFrom("turns").select("id").where("id", "=", p.ifTurn);
      const condition = ifTurn === undefined ? sql`true` : sql`exists ${turn}`;
      return anyTable(db)
        .insertInto<string>(table)
        .columns(columns)
        .expression(sql`select ${sql.join(columns.map((column) => p[column]))} where ${condition}`)
        .onConflict((conflict) => {
          const key = conflict.columns(LAYOUTS[table].key);
          return replace.length === 0 ? key.doNothing() : key.doUpdateSet(pick(replace, p));
        });
    }),
  )({ ...row, ifTurn });
}

export function update<T extends Name>(table: T, where: Some<T>, changes: Some<T>): Query {
  const [by, columns] = [Object.keys(where), Object.keys(changes)];
  return once(["update", table, by, columns], () =>
    statement<Cells>()((db, p) =>
      anyTable(db)
        .updateTable<string>(table)
        .set(Object.fromEntries(columns.map((column, index) => [column, p[index]])))
        .where(matching(by, p)),
    ),
  )({ ...where, ...Object.values(changes) });
}

export function remove<T extends Name>(table: T, where: Some<T>): Query {
  const by = Object.keys(where);
  return once(["remove", table, by], () =>
    statement<Cells>()((db, p) => anyTable(db).deleteFrom<string>(table).where(matching(by, p))),
  )(where);
}
