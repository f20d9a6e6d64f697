import type { Page as WirePage } from "../../../schemas/common.js";
import type { NameQuery } from "../../../schemas/session.js";
import type { SubjectItem, SubjectParams } from "../../../schemas/subject.js";
import { stringifyExact } from "../../base/json.js";
import type { Page, PageQuery, StoredEntry } from "../../store/store.js";
import { letOthersRun } from "../../base/pace.js";
import { requireApp } from "../apps/apps.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { readPage, toPage } from "../cursor.js";
import { pageMatching } from "../sessions/matching.js";
import { MESSAGES_A_READ, readMessages, readSessionSummary, toSessionMessage } from "../sessions/reading.js";
import { titleOf } from "../sessions/title.js";
import { listEntries } from "./entries.js";
import { toMemoryEntry } from "./memory.js";
import { toStateValue } from "./state.js";
import { streamTurn } from "../turns/index.js";
import { unlessDeleted } from "../unless-deleted.js";

/** By name. */
export async function listSubjects(
  runtime: Runtime,
  app: string,
  query: NameQuery,
  call?: Call,
): Promise<WirePage<SubjectItem>> {
  await requireApp(runtime, app, call);
  const read = (wanted: PageQuery) => runtime.store.subjects.list(app, wanted);
  const page = await pageMatching(read, readPage(query, "subjects"), query.q, ({ name }) => [name]);
  return toPage(
    page,
    ({ name, sessions, activeAt }) => ({
      subject: name,
      sessions,
      updatedAt: new Date(activeAt).toISOString(),
    }),
    "subjects",
  );
}

/** Erasing a subject of which nothing is held succeeds, so an erasure can always be sent again. */
export async function eraseSubject(
  runtime: Runtime,
  { app, subject }: SubjectParams,
  call?: Call,
): Promise<void> {
  await requireApp(runtime, app, call);
  try {
    await runtime.store.subjects.erase(app, subject);
  } finally {
    // An erasure that failed while clearing the files has still removed the rows.
    runtime.caches.forget({ app, subject });
  }
}

/**
 * The JSON text of a `SubjectExport`, in chunks. Each is read only when the one before has been taken, so
 * memory holds one window or one batch of rows, however large the subject and however slow the reader.
 * It is no snapshot: what is written or deleted meanwhile may or may not be in it.
 */
export async function exportSubject(
  runtime: Runtime,
  owner: SubjectParams,
  call?: Call,
): Promise<AsyncIterable<string>> {
  await requireApp(runtime, owner.app, call);
  return writeSubject(runtime, owner);
}

async function* writeSubject(runtime: Runtime, owner: SubjectParams): AsyncGenerator<string> {
  const { app, subject } = owner;
  const { store } = runtime;
  const entries = (kind: StoredEntry["kind"]) => everyItem((page) => listEntries(runtime, owner, kind, page));
  const sessions = everyItem((page) => store.subjects.listSessions(app, subject, page));
  const turns = everyItem((page) => store.turns.list({ app, subject, ...page }));

  yield `{"app":${JSON.stringify(app)},"subject":${JSON.stringify(subject)},"memory":`;
  yield* writeArray(entries("memory"), (entry) => [JSON.stringify(toMemoryEntry(entry))]);
  yield ',"state":';
  yield* writeArray(entries("state"), (entry) => [stringifyExact(toStateValue(entry))]);
  yield ',"sessions":';
  yield* writeArray(sessions, (session) => writeSession(runtime, owner, session));
  yield ',"turns":';
  yield* writeArray(turns, ({ id }) => writeTurn(runtime, id));
  yield "}";
}

async function* writeSession(runtime: Runtime, owner: SubjectParams, name: string): AsyncGenerator<string> {
  const session = await runtime.store.sessions.read(owner.app, name);
  // Since it was listed, it may have been deleted and its name taken by someone else.
  if (session?.subject !== owner.subject) return;
  const summary = await readSessionSummary(runtime, session);
  yield `${JSON.stringify({ session: name, title: titleOf(session), summary }).slice(0, -1)},"messages":`;
  yield* writeArray(readMessages(runtime, session), (message) => [stringifyExact(toSessionMessage(message))]);
  if (session.edits > 0) {
    yield ',"replaced":';
    const replaced = everyItem((page) => runtime.store.sessions.listReplaced(session.id, page));
    yield* writeArray(replaced, (message) => [
      stringifyExact({
        ...toSessionMessage(message),
        replacedAt: new Date(message.replacedAt).toISOString(),
      }),
    ]);
  }
  yield "}";
}

async function* writeTurn(runtime: Runtime, id: string): AsyncGenerator<string> {
  await letOthersRun();
  const turn = await unlessDeleted(streamTurn(runtime, id));
  if (turn) for await (const part of turn) yield part.toString();
}

/** An item for which `write` gives nothing is left out. */
async function* writeArray<Item>(
  items: AsyncIterable<Item>,
  write: (item: Item) => Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<string> {
  let isEmpty = true;
  for await (const item of items) {
    let lead = isEmpty ? "[" : ",";
    for await (const chunk of write(item)) {
      yield lead + chunk;
      lead = "";
      isEmpty = false;
    }
  }
  yield isEmpty ? "[]" : "]";
}

async function* everyItem<Item>(read: (page: PageQuery) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let after: string | undefined;
  do {
    await letOthersRun();
    const page = await read({ limit: MESSAGES_A_READ, after });
    yield* page.items;
    after = page.next;
  } while (after !== undefined);
}
