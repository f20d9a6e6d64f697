import t from "tap";
import { appendMessages } from "../../src/runtime/sessions/messages.js";
import { chatter, startShop, turnsOfTheLoop } from "./fixture.js";

const SESSION = "/apps/shop/sessions/chat";
const MESSAGES = `${SESSION}/messages`;
const createdAt = "2026-03-02T09:00:00.000Z";
const now = () => Date.parse(createdAt);
const seqs = (items) => items.map(({ seq }) => seq);

t.test("imported messages read back whole, in order, across pages", async (t) => {
  const shop = await startShop(t, { now });
  const messages = [
    { role: "user", content: "NUL \0, half \ud800", name: "Ada" },
    { role: "assistant", content: "", toolCalls: [{ id: "c1", name: "find_order", arguments: '{"id": 9' }] },
    { role: "tool", content: "No such order", toolCallId: "c1", isError: true },
    ...chatter(4),
  ];
  t.has(await shop.post(MESSAGES, { messages }), { status: 201, body: { appended: 7, lastSeq: 7 } });
  t.strictSame(
    await shop.listAll(`${MESSAGES}?limit=3`),
    messages.map((message, at) => ({ seq: at + 1, ...message, createdAt })),
  );
  t.equal((await shop.get(`${MESSAGES}?limit=7`)).body.nextCursor, null, "no empty last page");
  t.strictSame((await shop.get(SESSION)).body, {
    app: "shop",
    session: "chat",
    title: messages[0].content,
    lastSeq: 7,
    updatedAt: createdAt,
  });
});

t.test("a page of very long messages ends early, and the next takes up the rest", async (t) => {
  const shop = await startShop(t);
  const attachments = [{ kind: "file", data: "AAAA".repeat(1_200_000), tokens: 1 }];
  await shop.post(MESSAGES, { messages: Array.from({ length: 3 }, () => ({ role: "user", attachments })) });
  const first = (await shop.get(MESSAGES)).body;
  const second = (await shop.get(`${MESSAGES}?cursor=${first.nextCursor}`)).body;
  t.strictSame([seqs(first.items), seqs(second.items), second.nextCursor], [[1, 2], [3], null]);
});

t.test("a provider's messages come first", async (t) => {
  const shop = await startShop(t, { now });
  await shop.post(MESSAGES, {
    messages: [{ role: "assistant", content: "Second" }],
    providerMessages: { format: "gemini", messages: [{ role: "user", parts: [{ text: "First" }] }] },
  });
  t.strictSame(await shop.listAll(MESSAGES), [
    { seq: 1, role: "user", content: "First", createdAt },
    { seq: 2, role: "assistant", content: "Second", createdAt },
  ]);
});

t.test("a refused import stores nothing", async (t) => {
  const shop = await startShop(t);
  t.has(await shop.post(MESSAGES, { messages: [...chatter(2), { role: "narrator" }] }), {
    status: 400,
    body: { issues: [{ path: "/messages/2/role" }] },
  });
  t.has(await shop.post(MESSAGES, {}), { status: 400, body: { issues: [{ path: "/messages" }] } });
  t.equal((await shop.get(MESSAGES)).status, 404);
});

t.test("the range that a receipt names can be read, and then summarised", async (t) => {
  const shop = await startShop(t);
  await shop.post(MESSAGES, { messages: chatter(10) });
  const { droppedRange } = (await shop.turn({ session: "chat", memoryWindow: 4 })).receipt.history;
  const range = `afterSeq=${droppedRange.fromSeq - 1}&throughSeq=${droppedRange.throughSeq}`;
  t.strictSame(seqs(await shop.listAll(`${MESSAGES}?${range}&limit=4`)), [1, 2, 3, 4, 5, 6]);
  t.strictSame(seqs(await shop.listAll(`${MESSAGES}?afterSeq=8`)), [9, 10]);
  t.strictSame(await shop.listAll(`${MESSAGES}?afterSeq=99`), []);

  t.equal((await shop.get(`${SESSION}/summary`)).status, 404);
  const summary = { text: "They counted to six.", throughSeq: 6 };
  t.has(await shop.put(`${SESSION}/summary`, summary), { status: 200, body: summary });
  t.strictSame((await shop.get(`${SESSION}/summary`)).body, summary);
  t.has(await shop.put(`${SESSION}/summary`, { text: "Too far.", throughSeq: 11 }), {
    status: 400,
    body: { issues: [{ path: "/throughSeq" }] },
  });
  t.match((await shop.turn({ session: "chat" })).system, summary.text);
});

t.test("a session takes messages only for its owner, whom it does not name", async (t) => {
  const shop = await startShop(t);
  const messages = chatter(2);
  await shop.post(MESSAGES, { messages, subject: "ada" });
  for (const subject of ["bob", undefined]) {
    const refused = await shop.post(MESSAGES, { messages, subject });
    t.has(refused, { status: 409, body: { defect: "conflict", issues: [{ path: "/subject" }] } });
    t.notMatch(refused.text, /\bada\b/);
  }
  t.has((await shop.get(SESSION)).body, { subject: "ada", lastSeq: 2 });
});

t.test("an import that is sent again with its key is appended once", async (t) => {
  const shop = await startShop(t);
  const key = { "idempotency-key": "import-1" };
  const send = (url = MESSAGES, messages = chatter(2)) => shop.post(url, { messages }, key);
  const racing = await Promise.all([send(), send()]);
  await shop.post(MESSAGES, { messages: chatter(2) });
  for (const reply of [...racing, await send()])
    t.has(reply, { status: 201, body: { appended: 2, lastSeq: 2 } });
  t.equal((await send(MESSAGES, chatter(4))).status, 409, "another body");
  t.equal((await shop.get(SESSION)).body.lastSeq, 4);

  await send("/apps/shop/sessions/other/messages");
  t.equal((await shop.get("/apps/shop/sessions/other")).body.lastSeq, 2, "another session is another route");
});

t.test("a huge import lets other work run", async (t) => {
  const { runtime } = await startShop(t);
  const request = { messages: chatter(20_000, " Some more words to count.") };
  const turns = await turnsOfTheLoop(() => appendMessages(runtime, { app: "shop", session: "big" }, request));
  t.ok(turns >= 3, `other work ran ${turns} times`);
});

t.test("deleting a session deletes its windows and frees its name", async (t) => {
  const shop = await startShop(t);
  await shop.post(MESSAGES, { messages: chatter(2), subject: "ada" });
  const gone = await shop.turn({ session: "chat", subject: "ada" });
  const kept = await shop.turn({ session: "other", subject: "ada" });

  t.has(await shop.delete(SESSION), { status: 204, text: "" });
  t.equal((await shop.get(`/turns/${gone.id}`)).status, 404);
  t.equal((await shop.get(`/turns/${kept.id}`)).status, 200);
  t.equal((await shop.delete(SESSION)).status, 404);
  t.has((await shop.turn({ session: "chat", subject: "bob" })).receipt.history, { kept: 0, dropped: 0 });
});

t.test("a process that has not seen a session takes its counts from the store", async (t) => {
  const shop = await startShop(t);
  const text = (n) => `{"query": "${" never counted before".repeat(100)} ${n}"}`;
  const stored = (message, contentTokens, tokens) => ({
    json: JSON.stringify(message),
    contentTokens,
    tokens,
  });
  const messages = [
    stored({ role: "user", content: text(1) }, 1000, 1004),
    stored(
      { role: "assistant", content: "", toolCalls: [{ id: "c", name: "find_order", arguments: text(2) }] },
      0,
      2004,
    ),
  ];
  await shop.runtime.store.sessions.append({ app: "shop", session: "chat", newId: "S", now: 1, messages });
  const { spend } = (await shop.turn({ session: "chat", format: "openai-chat", model: "gpt-4o" })).receipt;
  t.ok(spend.history > 3000 && spend.history < 3100, `${spend.history} tokens`);
});
