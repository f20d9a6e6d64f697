import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../../src/store/index.ts";

export const APP = "notes";
export const MINUTE = 60_000;

let ids = 0;
export const newId = () => `id-${String(++ids).padStart(9, "0")}`;

let scratch;
process.on("exit", () => scratch && rmSync(scratch, { recursive: true, force: true }));

/** A path in a folder of its own. */
export function newFile() {
  scratch ??= mkdtempSync(join(tmpdir(), "mullion-store-"));
  return join(mkdtempSync(join(scratch, "store-")), "mullion.db");
}

export async function opened(t, db) {
  const store = await openStore(db);
  t.teardown(() => store.close());
  return store;
}

export const message = (text, tokens = 10) => ({
  json: JSON.stringify(text),
  contentTokens: tokens - 1,
  tokens,
});
export const leaf = (ref) => ({ ref, json: `"text of ${ref}"` });
export const claim = (key, app = APP) => ({
  app,
  key,
  bodyHash: "hash",
  resultId: "result",
  expiresAt: 1000,
});

export const append = (store, session, messages, more = {}) =>
  store.sessions.append({ app: APP, session, newId: newId(), messages, now: 1, ...more });

export const change = (store, subject, key, json, more = {}) =>
  store.subjects.change({ app: APP, subject, newId: newId(), kind: "memory", key, json, now: 1, ...more });

export function windowWrite(
  step,
  { at = 1, record = `{"step":${step}}`, pieces = [], refs = pieces.map(({ ref }) => ref), ...more } = {},
) {
  return { window: { step, createdAt: at, record, refs }, appPieces: [], ownPieces: pieces, ...more };
}

/** A turn's write, built on its session and subject as they now stand, as the runtime builds it. */
export async function turnWrite(store, names = {}, window = {}) {
  const head = { id: newId(), app: APP, version: "v1", createdAt: window.at ?? 1, ...names };
  const { session, subject } = await store.turns.readSources({ ...head, tokens: 0 });
  if (head.session !== undefined) head.sessionId = session?.id ?? newId();
  return { head, epoch: session?.epoch, subjectId: subject?.id, ...windowWrite(0, window) };
}

/** Opens a turn, and gives its head. */
export async function open(store, names = {}, window = {}) {
  const write = await turnWrite(store, names, window);
  const outcome = await store.turns.open(write);
  if (outcome !== "written") throw new Error(`The turn was ${outcome}.`);
  return write.head;
}

export const finish = (store, turnId, more = {}) =>
  store.turns.finish({ turnId, step: 0, json: "{}", messages: [], now: 1, ...more });

/** Opens a turn whose finish puts `messages` in place of those after `afterSeq`, and gives its head. */
export async function edit(store, names, afterSeq, messages, more = {}) {
  const head = await open(store, names);
  const { summaryRevision } = await store.sessions.read(APP, names.session);
  await finish(store, head.id, {
    messages,
    edit: { afterSeq, summaryRevision, keepsSummary: true, ...more },
  });
  return head;
}

export async function expireAll(store, before, now = before) {
  let batches = 1;
  while (await store.expire({ before, now })) if (++batches > 100) throw new Error("Retention never ends.");
  return batches;
}

export async function allPages(read, limit = 2) {
  const items = [];
  let after;
  do {
    const page = await read({ limit, after });
    items.push(...page.items);
    after = page.next;
  } while (after !== undefined);
  return items;
}

export const refsOf = async (store, head, refs) =>
  (await store.turns.readPieces(head, refs)).map(({ ref }) => ref);
