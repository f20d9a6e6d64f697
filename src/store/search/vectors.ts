import { sql, type Compilable } from "kysely";
import type { StoredSubject } from "../contract/subjects.js";
import { insert, put, remove, select, update } from "../sql/by-columns.js";
import { rowOf, rowsOf, type Database, type Transaction } from "../sql/database.js";
import { statement, type Builder } from "../sql/statement.js";
import { nameKey } from "../sql/text.js";

/** The right to add to a shelf: the vectors that one model made of one subject's or one app's texts. */
export interface Lease {
  readonly shelf: string;
  readonly until: number;
}

export interface NewVectors {
  readonly lease: Lease;
  readonly renewedUntil: number;
  readonly owner: { readonly app: string; readonly subject?: string; readonly session?: string };
  readonly model: number;
  readonly dimensions: number;
  /** Each goes with the session or the subject that it names. */
  readonly texts: readonly { key: number; bytes: Uint8Array; sessionId?: string; subjectId?: string }[];
}

const VECTORS_A_READ = 1000;
const WAITING_A_READ = 4;

const selectVectors = statement<{ shelf: string; after: number }>()((db, p) =>
  db
    .selectFrom("vectors")
    .select(["position", "key", "dimensions", "bytes"])
    .where("shelf", "=", p.shelf)
    .where("position", ">", p.after)
    .orderBy("position")
    .limit(sql.lit(VECTORS_A_READ)),
);

const selectEnd = statement<{ shelf: string }>()((db, p) =>
  db
    .selectFrom("vectors")
    .select(sql<number | null>`max(position)`.as("end"))
    .where("shelf", "=", p.shelf),
);

const selectOfSubject = statement<{ id: string }>()((db, p) =>
  db.selectFrom("vectors").select(["shelf", "position", "key"]).where("subject_id", "=", p.id),
);

const selectLive = statement<object>()((db) =>
  db
    .selectFrom("labels")
    .innerJoin("apps", "apps.app", "labels.app")
    .select(["apps.name as app", "version"])
    .where("label", "=", "live"),
);

/** Two ranges of an index, where "not equal" would scan the app's rows. */
const eitherSide = <Row>(
  build: (db: Builder, side: "<" | ">", p: { app: string; model: number }) => Compilable<Row>,
) =>
  (["<", ">"] as const).map((side) =>
    statement<{ app: string; model: number }>()((db, p) => build(db, side, p)),
  );

const selectWaitingScopes = eitherSide((db, side, p) => {
  const ofSubject = db
    .selectFrom("sessions")
    .select("subject_name")
    .where(sql<boolean>`app = s.app and subject = s.subject`);
  return db
    .selectFrom("search_scopes as s")
    .leftJoin("sessions as alone", "alone.id", "s.scope")
    .select(["s.scope", "s.revision", "alone.name as session", ofSubject.limit(sql.lit(1)).as("subject")])
    .where("s.app", "=", p.app)
    .where("s.embedded", side, p.model)
    .orderBy("s.embedded")
    .limit(sql.lit(WAITING_A_READ));
});

const selectWaitingSubjects = eitherSide((db, side, p) =>
  db
    .selectFrom("subjects")
    .select(["id", "revision", sql<string>`coalesce(name, subject)`.as("subject")])
    .where("app", "=", p.app)
    .where("embedded", side, p.model)
    .orderBy("embedded")
    .limit(sql.lit(WAITING_A_READ)),
);

export function vectorStore(database: Database) {
  return {
    /** A shelf's next vectors, in the order in which they were added. */
    async read(shelf: string, after: number) {
      const vectors = await rowsOf(database, selectVectors({ shelf, after }));
      return { vectors, hasMore: vectors.length === VECTORS_A_READ };
    },
    liveVersions: () => rowsOf(database, selectLive({})),

    /** Some of an app's scopes, and of its subjects' memories, that have changed since `markEmbedded` with this model. */
    async waiting(app: string, model: number) {
      const values = { app: nameKey(app), model };
      const scopes = await database.run(selectWaitingScopes.map((select) => select(values)));
      const subjects = await database.run(selectWaitingSubjects.map((select) => select(values)));
      return { scopes: scopes.flatMap(({ rows }) => rows), subjects: subjects.flatMap(({ rows }) => rows) };
    },
    markEmbedded: (mark: Parameters<typeof markEmbedded>[1]) => database.write(markEmbedded, mark),

    /** False where another replica has it. */
    take: (lease: Lease, now: number) => database.write(takeLease, { lease, now }),
    release: (lease: Lease) => database.write(releaseLease, lease),
    add: (vectors: NewVectors) => database.write(addVectors, vectors, "bulk"),

    /** Removes the vectors of a subject's memory entries but for those that it has at a revision, if that is its latest. */
    async keepOnly(subject: StoredSubject, keys: ReadonlySet<number>): Promise<void> {
      const [held, same] = await database.run([
        selectOfSubject(subject),
        select("subjects", { id: subject.id, revision: subject.revision }),
      ]);
      const gone = held.rows.filter(({ key }) => !keys.has(key));
      if (same.rows.length > 0 && gone.length > 0) await database.write(removeVectors, gone, "bulk");
    },
  };
}

async function markEmbedded(
  tx: Transaction,
  { model, ...row }: { model: number; revision: number } & ({ scope: string } | { id: string }),
): Promise<void> {
  const embedded = { embedded: model };
  await tx.end(["id" in row ? update("subjects", row, embedded) : update("search_scopes", row, embedded)]);
}

async function takeLease(tx: Transaction, { lease, now }: { lease: Lease; now: number }): Promise<boolean> {
  tx.lock("exclusive", "shelf", lease.shelf);
  const held = await rowOf(tx, select("vector_leases", { shelf: lease.shelf }));
  if (held && held.until > now) return false;
  await tx.end([put("vector_leases", lease, { replace: ["until"] })]);
  return true;
}

async function releaseLease(tx: Transaction, lease: Lease): Promise<void> {
  await tx.end([remove("vector_leases", lease)]);
}

/** `lost`: the lease has passed to another replica. `unlike`: the model's earlier vectors had another length. */
async function addVectors(tx: Transaction, given: NewVectors): Promise<"written" | "lost" | "unlike"> {
  const { lease, renewedUntil, owner, model, dimensions, texts } = given;
  const [app, { shelf }] = [nameKey(owner.app), lease];
  // So that no session is removed, nor the subject erased, between the check below and the commit.
  if (owner.subject !== undefined) tx.lock("exclusive", "subject", app, nameKey(owner.subject));
  else if (owner.session !== undefined) tx.lock("shared", "session", app, nameKey(owner.session));
  tx.lock("exclusive", "shelf", shelf);
  const [leases, models, ends] = await tx.run([
    select("vector_leases", lease),
    select("vector_models", { app, model }),
    selectEnd({ shelf }),
  ]);
  if (leases.rows.length === 0) return "lost";
  if (models.rows.some((known) => known.dimensions !== dimensions)) return "unlike";

  const owners = await tx.run(
    texts.map(({ sessionId, subjectId }) =>
      sessionId
        ? select("sessions", { id: sessionId })
        : subjectId
          ? select("subjects", { id: subjectId })
          : undefined,
    ),
  );
  // Counted from the time too, since the last rows may have been removed after a replica read them.
  const start = Math.max((ends.rows[0]?.end ?? 0) + 1, renewedUntil * 1000);
  const rows = texts.flatMap(({ key, bytes, sessionId, subjectId }, at) =>
    (sessionId ?? subjectId) && owners[at]?.rows.length === 0
      ? []
      : { shelf, position: start + at, key, dimensions, session_id: sessionId, subject_id: subjectId, bytes },
  );
  await tx.end([
    put("vector_models", { app, model, dimensions }),
    update("vector_leases", lease, { until: renewedUntil }),
    ...insert("vectors", rows),
  ]);
  return "written";
}

async function removeVectors(tx: Transaction, rows: readonly { shelf: string; position: number }[]) {
  await tx.end(rows.map(({ shelf, position }) => remove("vectors", { shelf, position })));
}

export const VECTOR_WRITES = [markEmbedded, takeLease, releaseLease, addVectors, removeVectors];
