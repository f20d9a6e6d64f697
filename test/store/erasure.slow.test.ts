import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import t from "tap";
import { holdDescriptor } from "../../src/store/sqlite/descriptor.ts";
import { openHandle } from "../../src/store/sqlite/handle.ts";
import { scrubSlice } from "../../src/store/sqlite/scrub.ts";
import {
  APP,
  append,
  change,
  edit,
  finish,
  message,
  newFile,
  open,
  opened,
  windowWrite,
} from "./fixtures.ts";

t.setTimeout(300_000);

const SUBJECTS = 12;
const mark = (subject) => `<mark${subject}>`;

/** The subjects of whom any byte is in the store's file, its log or its shared memory. */
function subjectsIn(file) {
  const files = readdirSync(dirname(file)).map((name) => readFileSync(join(dirname(file), name)));
  return Array.from({ length: SUBJECTS }, (_, n) => n).filter((n) =>
    files.some((bytes) => bytes.includes(mark(n))),
  );
}

/** One visit, in which every name and text holds the subject's mark. */
async function visit(store, n, [session, size, kind]) {
  const subject = mark(n);
  const text = `${subject} said so. `.repeat(kind === 0 ? size * 20 : size);
  const names = {
    subject,
    session: kind === 1 ? undefined : `${subject}${session}`,
    tags: { [subject]: subject },
  };
  await change(store, subject, `${subject}${size % 5}`, text);
  const head = await open(store, names, { record: text, pieces: [{ ref: `piece${size}`, json: text }] });
  await store.turns.step(head.id, windowWrite(1, { record: text }));
  await finish(store, head.id, { step: 1, json: text, messages: [message(text), message(subject)] });
  if (kind === 2) await store.sessions.putSummary(head.sessionId, text, 1);
  if (kind === 5) {
    await edit(store, names, 1, [message(text)]);
    await store.sessions.setTitle(head.sessionId, text);
    await store.jobs.request(head.sessionId, { kind: "k", json: text }, 1);
  }
  if (kind === 3) await store.turns.delete(head.id);
  if (kind === 4 && size < 10) await store.sessions.delete(APP, names.session);
}

async function visits(store, n, count) {
  const choices = fc.noBias(fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 60 }), fc.nat(5)));
  for (const choice of fc.sample(choices, { seed: n + count, numRuns: count })) await visit(store, n, choice);
}

t.test("once an erasure is answered, no byte of the subject is in any file", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  const everyone = Array.from({ length: SUBJECTS }, (_, n) => n);
  await Promise.all(everyone.map((n) => visits(store, n, 50)));
  // Enough for a pass to take several slices.
  await append(
    store,
    "ballast",
    Array.from({ length: 10 }, () => message("x".repeat(1_000_000))),
  );
  t.strictSame(subjectsIn(file), everyone);

  const kept = everyone.slice(-3);
  const before = await store.turns.list({ subject: mark(kept[0]), limit: 99 });
  for (const n of everyone.slice(0, 6)) {
    await Promise.all([
      store.subjects.erase(APP, mark(n)),
      ...kept.slice(1).map((other) => visits(store, other, 2)),
    ]);
    t.strictSame(subjectsIn(file), everyone.slice(n + 1));
  }
  await Promise.all(everyone.slice(6, -3).map((n) => store.subjects.erase(APP, mark(n))));
  t.strictSame(subjectsIn(file), kept, "erasures that come together");

  await Promise.all(kept.slice(1).map((n) => visits(store, n, 10)));
  t.strictSame(
    await store.turns.list({ subject: mark(kept[0]), limit: 99 }),
    before,
    "others' turns are as they were",
  );
  await store.close();
  t.strictSame(subjectsIn(file), kept, "later writes bring nothing back");
  const handle = new Sqlite(file);
  t.equal(handle.pragma("integrity_check", { simple: true }), "ok");
  handle.close();
});

t.test("a pass over the file stops after each slice, so that other writes can go on", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  await append(store, "ballast", Array(10).fill(message("x".repeat(1_000_000))));
  const [handle, { fd, release }] = [openHandle(file), holdDescriptor(file)];
  t.teardown(() => (handle.close(), release()));
  const starts = [];
  for (let from = 1; from !== undefined; from = scrubSlice(handle, fd, from)) {
    starts.push(from);
    await open(store);
  }
  t.strictSame(starts, [1, 4097, 8193]);
});

t.test("an erasure that a reader holds up is refused, and the next completes it", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  await visits(store, 0, 3);
  const backup = new Sqlite(file, { readonly: true });
  backup.exec("begin; select count(*) from turns");
  await t.rejects(store.subjects.erase(APP, mark(0)), {
    defect: "store-unavailable",
    detail: /not yet complete/,
  });
  backup.close();
  await store.subjects.erase(APP, mark(0));
  t.strictSame(subjectsIn(file), []);
});

t.test("an import that format 1 left staged goes with its subject, or after an hour", async (t) => {
  const file = newFile();
  const store = await opened(t, file);
  const handle = new Sqlite(file);
  t.teardown(() => handle.close());
  for (const subject of [mark(0), mark(1)]) await append(store, subject, [message(subject)], { subject });
  handle.exec("update sessions set epoch = -1, session = printf('%-100s', 'import ' || id)");
  const messagesLeft = () => handle.prepare("select count(*) from messages").pluck().get();

  await store.subjects.erase(APP, mark(0));
  await store.expire({ now: 60_000 });
  t.strictSame(subjectsIn(file), [1]);
  t.equal(messagesLeft(), 1);
  await store.expire({ now: 7_200_000 });
  t.equal(messagesLeft(), 0);
});
