import {
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { DialectName } from "./database.js";
import type { Builder } from "./statement.js";
import type { Tables } from "./tables.js";

/** On PostgreSQL the tables have a schema of their own, so the database can be shared. */
export const SCHEMA = "mullion";

/** Kysely only builds and compiles. The dialects run the SQL themselves, prepared and in batches. */
export function builderFor(dialect: DialectName): Builder {
  const sqlite = dialect === "sqlite";
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => new DummyDriver(),
      createAdapter: () => (sqlite ? new SqliteAdapter() : new PostgresAdapter()),
      createQueryCompiler: () => (sqlite ? new SqliteQueryCompiler() : new PostgresQueryCompiler()),
      createIntrospector: (own) => (sqlite ? new SqliteIntrospector(own) : new PostgresIntrospector(own)),
    },
  });
  return sqlite ? db : db.withSchema(SCHEMA);
}
