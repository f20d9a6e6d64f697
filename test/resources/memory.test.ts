import t from "tap";
import { startShop } from "./fixture.js";

const MEMORY = "/apps/shop/subjects/ada/memory";

t.test("an entry reaches its subject's windows until it is deleted", async (t) => {
  let now = Date.parse("2026-03-01T09:00:00Z");
  const shop = await startShop(t, { now: () => now });
  const window = async (subject = "ada") => (await shop.turn({ subject })).system;

  const added = await shop.post(MEMORY, { text: "Likes tea.", pinned: true });
  t.equal(added.status, 201);
  t.match(await window(), "Likes tea.");
  t.notMatch(await window("bob"), "Likes tea.");

  now += 60_000;
  const { id } = added.body;
  const edited = await shop.put(`${MEMORY}/${id}`, { text: "Likes coffee." });
  t.strictSame(edited.body, {
    id,
    text: "Likes coffee.",
    pinned: true,
    createdAt: "2026-03-01T09:00:00.000Z",
    updatedAt: "2026-03-01T09:01:00.000Z",
  });
  t.strictSame(await shop.listAll(MEMORY), [edited.body]);
  t.match(await window(), "Likes coffee.");

  t.equal((await shop.delete(`/apps/shop/subjects/bob/memory/${id}`)).status, 404, "not another's to delete");
  t.equal((await shop.delete(`${MEMORY}/${id}`)).status, 204);
  t.notMatch(await window(), "Likes");
  t.equal((await shop.put(`${MEMORY}/${id}`, { text: "Back?" })).status, 404);
});

t.test("pages are oldest first, and skip nothing when an entry is deleted between them", async (t) => {
  const shop = await startShop(t, { now: () => 1_000 });
  t.strictSame((await shop.get(MEMORY)).body, { items: [], nextCursor: null });
  for (const text of ["a", "b\0", "c\ud800", "d", "e"]) await shop.post(MEMORY, { text });
  const first = (await shop.get(`${MEMORY}?limit=2`)).body;
  await shop.delete(`${MEMORY}/${first.items[1].id}`);
  const rest = (await shop.get(`${MEMORY}?cursor=${first.nextCursor}`)).body;
  t.strictSame(
    [...first.items, ...rest.items].map(({ text }) => text),
    ["a", "b\0", "c\ud800", "d", "e"],
  );
});

t.test("a full memory refuses more, by the limit's name, and can still be edited", async (t) => {
  const shop = await startShop(t, { limits: { memoryEntries: 1 } });
  const { id } = (await shop.post(MEMORY, { text: "One" })).body;
  t.has(await shop.post(MEMORY, { text: "Two" }), { status: 413, body: { limit: "memoryEntries" } });
  t.equal((await shop.put(`${MEMORY}/${id}`, { text: "Both" })).status, 200);
});

t.test("an entry that is sent again with its key is added once", async (t) => {
  let now = 0;
  const shop = await startShop(t, { now: () => (now += 1000) });
  const send = (text = "Likes tea.") => shop.post(MEMORY, { text }, { "idempotency-key": "m1" });
  const [first, racing] = await Promise.all([send(), send()]);
  t.strictSame(racing.body, first.body);
  t.equal((await shop.listAll(MEMORY)).length, 1);
  t.equal((await send("Likes gin.")).status, 409);

  await shop.put(`${MEMORY}/${first.body.id}`, { text: "Likes coffee." });
  t.strictSame((await send()).body, first.body, "the first result, even after an edit");
  await shop.delete(`${MEMORY}/${first.body.id}`);
  await send();
  t.strictSame(await shop.listAll(MEMORY), [], "a late retry does not bring it back");
});
