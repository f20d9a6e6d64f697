import t from "tap";
import { TurnDiff } from "../../schemas/diff.js";
import { diffTurns } from "../../src/runtime/replay/diff.js";
import { bodyOf, chatter, SHOP, startShop, withClerk } from "../resources/fixture.js";

const now = "2026-03-01T09:00:00Z";

async function diffOf(shop, before, after) {
  const [old, recent] = [await shop.turn({ now, ...before }), await shop.turn({ now, ...after })];
  return TurnDiff.parse(bodyOf(await shop.get(`/turns/${recent.id}/diff?against=${old.id}`), 200));
}

const differing = (parts) =>
  parts
    .filter(({ change }) => change !== "unchanged")
    .map(({ id, name, change }) => `${id ?? name} ${change}`);

t.test("two turns with the same window do not differ", async (t) => {
  const request = { history: chatter(2), format: "anthropic", model: "claude-sonnet-4-5" };
  const diff = await diffOf(await startShop(t), request, { ...request, rawRequest: true, tags: { a: "b" } });
  t.has(diff, { changed: false, tokenDelta: 0, history: { changed: false } });
  t.strictSame([differing(diff.sections), differing(diff.tools), diff.settings], [[], [], []]);
});

t.test("names each section that was added, removed or changed, in the window's order", async (t) => {
  const shop = await startShop(t);
  await shop.put("/apps/shop?label=draft", withClerk({ prompt: "Answer in plain French.", offerSkills: [] }));
  const diff = await diffOf(shop, {}, { version: "draft", documents: [{ text: "Closed on Sunday." }] });
  t.strictSame(differing(diff.sections), ["prompt changed", "skills.catalog removed", "doc.0 added"]);
  t.strictSame(diff.sections[0].edits, [
    { op: "keep", text: "Answer in " },
    { op: "remove", text: "English" },
    { op: "add", text: "plain French" },
    { op: "keep", text: "." },
  ]);
  t.has(diff.sections[0], { tokenDelta: 1, before: { usedTokens: 4 }, after: { usedTokens: 5 } });
  t.equal(diff.tokenDelta, diff.after.inputTokens - diff.before.inputTokens);
  t.equal(diff.history.changed, false);
});

t.test("shows a section that no longer fits", async (t) => {
  const documents = [{ text: "word ".repeat(2000) }];
  const budget = { contextTokens: 1000, outputTokens: 100 };
  const diff = await diffOf(await startShop(t), { documents }, { documents, budget });
  t.has(
    diff.sections.find(({ id }) => id === "doc.0"),
    {
      change: "changed",
      before: { fit: "kept" },
      after: { fit: "dropped", reason: "window-limit" },
    },
  );
  t.strictSame(diff.settings, [{ name: "limitTokens", before: "123904", after: "900" }]);
});

t.test("compares tools, and their order", async (t) => {
  const [a, b] = [{ name: "a" }, { name: "b" }];
  const shop = await startShop(t);
  const diff = await diffOf(
    shop,
    { tools: [a, b] },
    { tools: [{ ...b, description: "Bee" }, { name: "c" }] },
  );
  t.strictSame(differing(diff.tools), ["a removed", "b changed", "c added"]);
  t.has(await diffOf(shop, { tools: [a, b] }, { tools: [b, a] }), {
    changed: true,
    history: { changed: false },
    settings: [{ name: "toolOrder", before: "find_order, a, b", after: "find_order, b, a" }],
  });
});

t.test("sees a change in history, however the window holds it", async (t) => {
  const shop = await startShop(t);
  const said = (word) => [
    { role: "user", content: word },
    { role: "assistant", content: "Yes" },
  ];
  for (const settings of [{}, { conversation: "messages" }, { format: "gemini", model: "gemini-2.5-pro" }]) {
    const diff = (before, after) => diffOf(shop, { ...settings, ...before }, { ...settings, ...after });
    const longer = (await diff({ history: chatter(2) }, { history: chatter(4) })).history;
    t.has(longer, { changed: true, before: { kept: 2 }, after: { kept: 4 } });
    t.ok(longer.tokenDelta > 0);
    t.has((await diff({ history: said("cat") }, { history: said("dog") })).history, { changed: true });
    t.has((await diff({ history: said("cat") }, { history: said("cat"), brief: "Bye" })).history, {
      changed: false,
    });
  }
});

t.test("either turn must exist, and be the caller's", async (t) => {
  const shop = await startShop(t);
  await shop.put("/apps/bank", SHOP);
  const [mine, theirs] = [await shop.turn(), await shop.turn({ app: "bank" })];
  t.equal((await shop.get(`/turns/${mine.id}/diff?against=nope`)).status, 404);
  t.has(await shop.get(`/turns/${mine.id}/diff`), { status: 400, body: { issues: [{ path: "/against" }] } });
  await t.rejects(diffTurns(shop.runtime, mine.id, { against: theirs.id }, { onlyApp: "shop" }), {
    defect: "not-found",
  });
  await t.rejects(diffTurns(shop.runtime, theirs.id, { against: mine.id }, { onlyApp: "shop" }), {
    defect: "not-found",
  });
});
