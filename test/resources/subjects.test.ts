import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import t from "tap";
import { tallySome } from "../../src/runtime/usage/tallies.js";
import { TABLES } from "../../src/store/sql/tables.js";
import { SubjectExport } from "../../schemas/subject.js";
import { Defect } from "../../src/core/defect.js";
import { exportSubject } from "../../src/runtime/subjects/subjects.js";
import { spawnService } from "../support/service.js";
import { bodyOf, chatter, SHOP, startShop, until } from "./fixture.js";

/** Puts `mark` wherever a subject's text can go, in text since replaced or deleted too. Answers its turns. */
async function populate(service, mark) {
  const subject = `who-${mark}`;
  const [base, session] = [`/apps/shop/subjects/${subject}`, `/apps/shop/sessions/chat-${mark}`];
  let calls = 0;
  const post = async (url, body, status = 201) =>
    bodyOf(await service.post(url, body, { "idempotency-key": `${mark}-${calls++}` }), status);
  const put = async (url, body) => bodyOf(await service.put(url, body), 200);

  const edited = await post(`${base}/memory`, { text: `Old ${mark}` });
  await put(`${base}/memory/${edited.id}`, { text: `New ${mark}` });
  await service.delete(`${base}/memory/${(await post(`${base}/memory`, { text: `Gone ${mark}` })).id}`);
  await put(`${base}/state/profile`, { value: { style: `old ${mark}` } });
  await put(`${base}/state/profile`, { value: { style: `new ${mark}` } });
  await post(`${session}/messages`, { subject, messages: chatter(130, ` ${mark}`.repeat(20)) });
  await put(`${session}/summary`, { text: `Old ${mark}`, throughSeq: 2 });
  await put(`${session}/summary`, { text: `New ${mark}`, throughSeq: 4 });

  const turn = { app: "shop", agent: "clerk", subject, scope: { name: mark }, brief: mark, tags: { mark } };
  const inSession = await post("/turns", {
    ...turn,
    session: `chat-${mark}`,
    format: "openai-chat",
    model: "gpt-4o",
  });
  const call = { id: "c1", name: "find_order", arguments: JSON.stringify({ mark }) };
  await post(`/turns/${inSession.id}/steps`, {
    messages: [
      { role: "assistant", toolCalls: [call] },
      { role: "tool", toolCallId: "c1", content: `${mark} `.repeat(2000) },
    ],
  });
  await post(`/turns/${inSession.id}/finish`, { messages: [{ role: "assistant", content: mark }] }, 200);
  const alone = await post("/turns", { ...turn, documents: [{ text: mark }], history: chatter(2, mark) });
  const child = await post("/turns", { parent: alone.id, agent: "porter", brief: mark });
  return [child.id, alone.id, inSession.id];
}

const readTurns = (service, ids) => Promise.all(ids.map((id) => service.get(`/turns/${id}`)));

t.test("an export holds all of one subject, and nothing of another", async (t) => {
  const shop = await startShop(t);
  const ids = await populate(shop, "quokka");
  await populate(shop, "numbat");

  const { body, text } = await shop.get("/apps/shop/subjects/who-quokka");
  t.equal(SubjectExport.safeParse(body).error, undefined);
  t.strictSame(body, {
    app: "shop",
    subject: "who-quokka",
    memory: await shop.listAll("/apps/shop/subjects/who-quokka/memory"),
    state: await shop.listAll("/apps/shop/subjects/who-quokka/state"),
    sessions: [
      {
        session: "chat-quokka",
        title: `Message 1.${" quokka".repeat(10)}`,
        summary: { text: "New quokka", throughSeq: 4 },
        messages: await shop.listAll("/apps/shop/sessions/chat-quokka/messages"),
      },
    ],
    turns: (await readTurns(shop, ids)).map((reply) => reply.body),
  });
  t.strictSame([body.memory.length, body.state.length, body.sessions[0].messages.length], [1, 1, 134]);
  t.notMatch(text, "numbat");
});

t.test(
  "an export reads only as far as its reader has come, and skips what is deleted meanwhile",
  async (t) => {
    const shop = await startShop(t);
    const [oldest, middle, newest] = [
      await shop.turn({ subject: "ada" }),
      await shop.turn({ subject: "ada" }),
      await shop.turn({ subject: "ada" }),
    ];
    let json = "";
    for await (const chunk of await exportSubject(shop.runtime, { app: "shop", subject: "ada" })) {
      json += chunk;
      if (chunk.includes(newest.id)) await shop.delete(`/turns/${middle.id}`);
    }
    t.strictSame(
      JSON.parse(json).turns.map(({ id }) => id),
      [newest.id, oldest.id],
    );
  },
);

t.test("an export that fails midway breaks the connection, and is logged", async (t) => {
  const shop = await startShop(t);
  await shop.turn({ subject: "ada" });
  t.capture(shop.runtime.store.turns, "list", async () => {
    throw new Defect("store-unavailable", "The store is down.");
  });
  const url = `${await shop.listen()}/apps/shop/subjects/ada`;
  await t.rejects(fetch(url).then((response) => response.text()));
  // A request is logged only once it has stopped counting against the service's capacity.
  await until(() => shop.logs.length === 3);
  t.has(shop.logs[2], { level: 40, defect: "store-unavailable" });
});

t.test("once an erasure is answered, no byte of the subject is in SQLite's files", async (t) => {
  const dir = t.testdir();
  const service = await spawnService(t, { db: join(dir, "mullion.db") });
  const filesWith = (mark) => readdirSync(dir).filter((file) => readFileSync(join(dir, file)).includes(mark));
  await service.put("/apps/shop", SHOP);
  const [erased, kept] = await Promise.all([populate(service, "quokka"), populate(service, "numbat")]);
  const before = await readTurns(service, kept);
  t.not(filesWith("quokka").length, 0, "the search can find it");

  t.equal((await service.delete("/apps/shop/subjects/who-quokka")).status, 204);
  t.strictSame(filesWith("quokka"), []);
  t.strictSame(
    (await readTurns(service, erased)).map(({ status }) => status),
    [404, 404, 404],
  );
  t.ok(
    (await readTurns(service, kept)).every(
      ({ status, text }, at) => status === 200 && text === before[at].text,
    ),
  );
  t.strictSame((await service.get("/apps/shop/subjects/who-quokka")).body, {
    app: "shop",
    subject: "who-quokka",
    memory: [],
    state: [],
    sessions: [],
    turns: [],
  });
  t.equal((await service.delete("/apps/shop/subjects/who-quokka")).status, 204, "again");

  const again = { app: "shop", agent: "clerk", subject: "who-quokka", session: "chat-quokka" };
  const fresh = await service.post("/turns", { ...again, scope: { name: "Ada" }, brief: "Hi" });
  t.notMatch(bodyOf(fresh, 201).system, "quokka", "no cache remembers");
});

const REMOVALS = {
  erasure: (shop) => shop.delete("/apps/shop/subjects/who-quokka"),
  async expiry({ runtime, listAll, delete: remove }) {
    const base = "/apps/shop/subjects/who-quokka";
    for (const { id } of await listAll(`${base}/memory`)) await remove(`${base}/memory/${id}`);
    await remove(`${base}/state/profile`);
    const later = Date.now() + 2 * 24 * 3_600_000;
    while (await runtime.store.expire({ before: later, now: later }));
  },
};

// Bytes that are deflated cannot be searched for, so this counts rows.
for (const [name, remove] of Object.entries(REMOVALS)) {
  t.test(`${name} leaves no row of a subject's in any table`, async (t) => {
    const db = join(t.testdir(), "mullion.db");
    const shop = await startShop(t, { db });
    const [child] = await populate(shop, "quokka");
    const [subject, session] = ["who-quokka", "chat-quokka"];
    bodyOf(await shop.post(`/turns/${child}/feedback`, { name: "thumbs", value: 1, comment: "quokka" }), 201);
    bodyOf(await shop.post(`/apps/shop/sessions/${session}/forks`, { session: "fork" }), 201);
    const summarise = { upstream: "none", format: "openai-chat", model: "gpt-4o" };
    await shop.finish(await shop.turn({ subject, session, afterSeq: 100, summarise, memoryWindow: 2 }));
    for (const length of [10, 12, 14]) await shop.turn({ subject, history: chatter(length) });
    t.match((await shop.get(`/apps/shop/subjects/${subject}`)).text, /"replaced":.*"comment":"quokka"/);

    const file = new Sqlite(db, { readonly: true });
    t.teardown(() => file.close());
    async function tablesWithRows() {
      while (await tallySome(shop.runtime));
      const own = (table) => (table === "pieces" ? "where shelf != 'app shop'" : "");
      return TABLES.filter((table) => file.prepare(`select 1 from ${table} ${own(table)}`).get());
    }
    const filled = await tablesWithRows();
    t.strictSame(
      ["jobs", "feedback", "replaced_messages", "search_blocks", "brief_words"].filter(
        (table) => !filled.includes(table),
      ),
      [],
    );
    await remove(shop);
    // A claim holds only hashes, and totals only sums. A subject's own row never expires.
    const mayStay = [
      "apps",
      "versions",
      "labels",
      "usage_totals",
      name === "erasure" ? "claims" : "subjects",
    ];
    t.strictSame(
      (await tablesWithRows()).filter((table) => !mayStay.includes(table)),
      [],
    );
  });
}
