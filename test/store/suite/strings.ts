import fc from "fast-check";
import { allPages, append, change, message, open } from "../fixtures.ts";

/** Text that does not compress, so that it takes its full room in an index. */
const noise = (length, min, max) =>
  String.fromCharCode(...fc.sample(fc.integer({ min, max }), { seed: 1, numRuns: length }));

const SORTED = [
  "",
  "\0",
  "\u0001",
  "\u00010000",
  "\ud800",
  "\udc00\ud800",
  " ",
  "$1 ?",
  "'; --",
  "B",
  "\\x00",
  "__proto__",
  "a",
  "a\0",
  "constructor",
  "é",
  "\ufffd",
  "😀",
];
const LONG = [
  noise(256, 0xd800, 0xdbff),
  noise(4000, 0x4e00, 0x9fff),
  `${"x".repeat(300)}1`,
  `${"x".repeat(300)}2`,
];

export async function strings(t, store) {
  await t.test("any string comes back the same, in every name and text", async (t) => {
    for (const name of [...SORTED, ...LONG]) {
      const app = name;
      await store.definitions.put({ app, version: "v", json: name, createdAt: 1 }, name);
      await store.calibrations.put(app, name, name);
      await append(store, name, [{ json: name, contentTokens: 1, tokens: 1 }], { app, subject: name });
      await change(store, name, name, name, { app, kind: "state" });
      const names = { app, agent: name, session: name, subject: name };
      const head = await open(
        store,
        { ...names, tags: { [name]: name } },
        { record: name, pieces: [{ ref: "p", json: name }] },
      );

      const sources = await store.turns.readSources({ ...names, tokens: 9 });
      const [turn, ...others] = (
        await store.turns.list({ ...names, tags: [{ key: name, value: name }], limit: 9 })
      ).items;
      const read = [
        (await store.definitions.read(app, "v")).json,
        ...(await store.definitions.readLabels(app)).keys(),
        ...[...(await store.calibrations.readAll(app))].flat(),
        ...(await store.subjects.listSessions(app, name, { limit: 9 })).items,
        (await store.turns.readPieces(head, ["p"]))[0].json,
        ...Object.entries(turn.tags).flat(),
        ...Object.keys(names).map((field) => turn[field]),
        turn.opening.record,
        sources.session.subject,
        sources.messages[0].json,
        sources.entries[0].key,
        sources.entries[0].json,
      ];
      t.strictSame([...read, ...others], Array(17).fill(name), JSON.stringify(name.slice(0, 12)));
    }
  });

  await t.test("JSON keeps the order of its keys, and its white space", async (t) => {
    const json = '{"zebra": 1, "a":2,"10":3,"9":4,"a":5}';
    await append(store, "ordered", [{ ...message(""), json }], { newId: "ORDERED" });
    t.equal((await store.sessions.listMessages("ORDERED", 0, 1))[0].json, json);
  });

  await t.test("names sort the same on every database", async (t) => {
    const apps = await allPages(store.definitions.listApps, 1);
    t.strictSame(
      apps.filter((app) => !LONG.includes(app)),
      SORTED,
    );
    t.equal(apps.length, SORTED.length + LONG.length);
  });
}
