import { sql, type SqlBool } from "kysely";
import { select } from "../sql/by-columns.js";
import type { Database, Write } from "../sql/database.js";
import { listStatement, statement } from "../sql/statement.js";
import { nameKey, optionalKey } from "../sql/text.js";
import { VECTOR_WRITES, vectorStore } from "./vectors.js";
import { indexOldMessages, type OldMessages, scopeOf } from "./write-index.js";

export const SEARCH_WRITES: readonly Write<never, unknown>[] = [indexOldMessages, ...VECTOR_WRITES];

export type SearchStore = ReturnType<typeof searchStore>;

/** A subject's sessions or, with no subject, one session. */
export interface SearchScope {
  readonly app: string;
  readonly subject?: string;
  readonly sessionId?: string;
}

/** A message as its session held it after so many edits. */
export interface MessageAddress {
  readonly sessionId: string;
  readonly seq: number;
  readonly edits: number;
}

export function keyOfScope({ app, subject, sessionId = "" }: SearchScope): string {
  return scopeOf({ id: sessionId, app: nameKey(app), subject: optionalKey(subject) });
}

const BLOCKS_A_READ = 256;

const selectBlocks = statement<{ scope: string; revision: number; firstSeq: number }>()((db, p) => {
  // Each addition has a block, so these are enough, and the rest need not be joined and sorted.
  const additions = db
    .selectFrom("search_blocks")
    .innerJoin("sessions", "sessions.id", "search_blocks.session_id")
    .select(["session_id", "search_blocks.edits", "from_seq", "first_seq", "revision", "name"])
    .where("scope", "=", p.scope)
    .where("revision", ">=", p.revision)
    .where(sql<SqlBool>`(revision > ${p.revision} or first_seq > ${p.firstSeq}) and epoch >= 0`)
    .orderBy("revision")
    .limit(sql.lit(BLOCKS_A_READ));
  const keys = db
    .selectFrom(additions.as("a"))
    .innerJoin("search_blocks as k", (join) =>
      join.on(
        sql<SqlBool>`k.session_id = a.session_id and k.edits = a.edits and k.first_seq between a.from_seq and a.first_seq`,
      ),
    )
    .select(["a.revision", "a.name", "k.session_id", "k.edits", "k.first_seq"])
    .where(sql<SqlBool>`(a.revision > ${p.revision} or k.first_seq > ${p.firstSeq})`)
    .orderBy("a.revision")
    .orderBy("k.first_seq")
    .limit(sql.lit(BLOCKS_A_READ));
  return db
    .selectFrom(keys.as("page"))
    .innerJoin("search_blocks as b", (join) =>
      join.on(
        sql<SqlBool>`b.session_id = page.session_id and b.edits = page.edits and b.first_seq = page.first_seq`,
      ),
    )
    .select(["page.revision", "page.name as session", "b.session_id as sessionId", "b.edits"])
    .select(["b.first_seq as firstSeq", "b.stored_at as storedAt", "b.json"])
    .$narrowType<{ revision: number }>()
    .orderBy("page.revision")
    .orderBy("page.first_seq");
});

const selectMessages = listStatement<object, MessageAddress & { place: number }>()((db, _, wanted) => {
  const number = (value: number) => sql`cast(${value} as bigint)`;
  const rows = wanted.map(
    (p) => sql`(${number(p.place)}, ${p.sessionId}, ${number(p.seq)}, ${number(p.edits)})`,
  );
  const isWanted = sql<SqlBool>`session_id = w.column2 and seq = w.column3`;
  const replaced = db
    .selectFrom("replaced_messages")
    .select("json")
    .where(sql<SqlBool>`${isWanted} and edit >= w.column4`)
    .orderBy("edit")
    .limit(sql.lit(1));
  const json = sql<
    string | null
  >`coalesce(${replaced}, ${db.selectFrom("messages").select("json").where(isWanted)})`;
  return db
    .selectFrom(sql`(values ${sql.join(rows)})`.as("w"))
    .select([sql<number>`w.column1`.as("place"), json.as("json")]);
});

export function searchStore(database: Database) {
  return {
    /** The scope's state, and its next blocks after one, by revision and `firstSeq`. Nothing where it has none. */
    async readBlocks(of: SearchScope, { revision, firstSeq } = { revision: -1, firstSeq: 0 }) {
      const scope = keyOfScope(of);
      const [heads, blocks] = await database.run([
        select("search_scopes", { scope }),
        selectBlocks({ scope, revision, firstSeq }),
      ]);
      const [head] = heads.rows;
      const hasMore = blocks.rows.length === BLOCKS_A_READ;
      return head && { epoch: head.epoch, revision: head.revision, blocks: blocks.rows, hasMore };
    },

    /** The JSON of each, or nothing for one that is gone. */
    async readMessages(addresses: readonly MessageAddress[]): Promise<(string | undefined)[]> {
      const found = addresses.map((): string | undefined => undefined);
      const wanted = addresses.map((address, place) => ({ ...address, place }));
      for (const { rows } of await database.run(selectMessages({}, wanted)))
        for (const { place, json } of rows) found[place] = json ?? undefined;
      return found;
    },

    vectors: vectorStore(database),
    indexOld: (old: OldMessages) => database.write(indexOldMessages, old, "bulk"),
  };
}
