import t from "tap";
import { bodyOf, chatter, startShop } from "./fixture.js";

const SESSIONS = "/apps/shop/sessions";
const iso = (ms) => new Date(ms).toISOString();

async function startChats(t, options) {
  const clock = { now: 1000 };
  const shop = await startShop(t, { now: () => (clock.now += 1000), ...options });
  return {
    ...shop,
    clock,
    append: async (session, messages, subject) =>
      bodyOf(await shop.post(`${SESSIONS}/${session}/messages`, { messages, subject }), 201),
    messages: (session) => shop.listAll(`${SESSIONS}/${session}/messages`),
    names: async (query) => (await shop.listAll(`${SESSIONS}?${query}`)).map(({ session }) => session),
    rename: (session, title) => shop.send("PATCH", `${SESSIONS}/${session}`, { title }),
  };
}

t.test("a message keeps its time, and a stored one can be sent back", async (t) => {
  const shop = await startChats(t);
  const [question, answer] = chatter(2);
  await shop.append("a", [{ ...question, createdAt: "2024-05-01T12:00:00+02:00", turn: "ignored" }, answer]);
  const stored = await shop.messages("a");
  t.strictSame(stored, [
    { seq: 1, ...question, createdAt: "2024-05-01T10:00:00.000Z" },
    { seq: 2, ...answer, createdAt: (await shop.get(`${SESSIONS}/a`)).body.updatedAt },
  ]);

  const turn = await shop.turn({ session: "a", conversation: "messages" });
  await shop.finish(turn);
  const all = await shop.messages("a");
  t.strictSame(
    all.map((message) => message.turn),
    [undefined, undefined, turn.id, turn.id],
  );
  t.strictSame(turn.history, [question, answer], "no window shows a time");
  t.strictSame((await shop.turn({ history: stored, conversation: "messages" })).history, turn.history);
  await shop.append("b", all);
  t.strictSame(
    await shop.messages("b"),
    all.map(({ turn: _turn, ...message }) => message),
  );

  t.has(
    await shop.post(`${SESSIONS}/a/messages`, { messages: [answer, { ...question, createdAt: "May" }] }),
    {
      status: 400,
      body: { issues: [{ path: "/messages/1/createdAt" }] },
    },
  );
});

t.test("sessions are listed by their latest activity, with titles", async (t) => {
  const shop = await startChats(t);
  await shop.append("long", [{ role: "user", content: `\n  ${"😀".repeat(100)}` }], "ada");
  await shop.append(
    "lines",
    [
      { role: "assistant", content: "Hello!" },
      { role: "user", content: "Ein Straßenplan\nbitte" },
    ],
    "bob",
  );
  await shop.append("last", chatter(2), "ada");
  await shop.finish(await shop.turn({ session: "long", subject: "ada" }));
  t.has(await shop.rename("last", "ΟΔΟΣ 100%"), {
    status: 200,
    body: { session: "last", title: "ΟΔΟΣ 100%" },
  });

  t.match(await shop.listAll(`${SESSIONS}?limit=2`), [
    { session: "long", subject: "ada", title: /^(😀){80}$/, lastSeq: 3 },
    { session: "last", title: "ΟΔΟΣ 100%" },
    { session: "lines", subject: "bob", title: /^Ein Straßenplan$/ },
  ]);
  t.strictSame(await shop.names("subject=ada&limit=1"), ["long", "last"]);
  for (const [q, found] of Object.entries({
    οδος: ["last"],
    STRASSE: ["lines"],
    "%": ["last"],
    BOB: ["lines"],
    l: ["long", "last", "lines"],
    _: [],
  }))
    t.strictSame(await shop.names(`limit=1&q=${encodeURIComponent(q)}`), found, q);

  t.equal((await shop.rename("missing", "A")).status, 404);
  t.equal((await shop.rename("last", "x".repeat(257))).status, 400);
  t.equal((await shop.get("/apps/shpo/sessions")).status, 404);
});

t.test("subjects are listed by name", async (t) => {
  const shop = await startChats(t);
  await shop.append("a", chatter(2), "ada");
  await shop.append("b", chatter(2), "ada");
  const updatedAt = iso(shop.clock.now);
  await shop.post("/apps/shop/subjects/Bob/memory", { text: "Likes tea." });
  await shop.turn({ subject: "cy" });
  const subjects = await shop.listAll("/apps/shop/subjects?limit=2");
  t.match(subjects, [
    { subject: "Bob", sessions: 0 },
    { subject: "ada", sessions: 2, updatedAt },
    { subject: "cy", sessions: 0 },
  ]);
  t.strictSame(await shop.listAll("/apps/shop/subjects?q=bo"), [subjects[0]]);
  await shop.delete("/apps/shop/subjects/ada");
  t.strictSame(await shop.listAll("/apps/shop/subjects"), [subjects[0], subjects[2]]);
});

t.test("a fork starts with its source's messages, and outlives it", async (t) => {
  const shop = await startChats(t);
  const fork = (body, headers) => shop.post(`${SESSIONS}/a/forks`, body, headers);
  await shop.append("a", chatter(60), "ada");
  await shop.finish(await shop.turn({ session: "a", subject: "ada" }));
  const summary = { text: "They counted.", throughSeq: 4 };
  await shop.put(`${SESSIONS}/a/summary`, summary);
  const source = await shop.messages("a");

  for (let sent = 0; sent < 2; sent++) {
    t.has(await fork({ session: "whole" }, { "idempotency-key": "k" }), {
      status: 201,
      body: { session: "whole", subject: "ada", title: "Message 1.", lastSeq: 62, summary },
    });
  }
  t.equal(bodyOf(await fork({ session: "start", throughSeq: 2 }), 201).summary, undefined);
  t.has(await fork({ session: "start" }), { status: 409, body: { issues: [{ path: "/session" }] } });
  t.has(await fork({ session: "far", throughSeq: 63 }), {
    status: 400,
    body: { issues: [{ path: "/throughSeq" }] },
  });

  await shop.delete(`${SESSIONS}/a`);
  t.strictSame([await shop.messages("whole"), await shop.messages("start")], [source, source.slice(0, 2)]);
  t.equal((await shop.turn({ session: "start", subject: "ada" })).receipt.history.kept, 2);
  await shop.delete("/apps/shop/subjects/ada");
  t.strictSame(await shop.names(""), []);
});

t.test("a fork past its limit is refused, with how far one can reach", async (t) => {
  const shop = await startChats(t, { limits: { bodyBytes: 2000 } });
  for (let part = 0; part < 9; part++) await shop.append("a", chatter(1, "x".repeat(1000)));
  t.match(await shop.post(`${SESSIONS}/a/forks`, { session: "b" }), {
    status: 413,
    body: { limit: "bodyBytes", detail: /throughSeq below 8,/ },
  });
});
