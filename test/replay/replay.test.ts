import t from "tap";
import { ReplayedTurn, ReplayReport } from "../../schemas/replay.js";
import { Defect } from "../../src/core/defect.js";
import { replayTurn, replayTurns } from "../../src/runtime/replay/replay.js";
import { bodyOf, chatter, SHOP, startShop, turnsOfTheLoop, withClerk } from "../resources/fixture.js";

const replay = async (shop, request) =>
  ReplayReport.parse(bodyOf(await shop.post("/apps/shop/replays", request), 200));
const counts = ({ total, unchanged, changed, refused }) => ({ total, unchanged, changed, refused });
const TIGHT = { contextTokens: 1200, outputTokens: 200 };

const WAYS_TO_ASK = [
  {},
  { conversation: "messages", memoryWindow: 6 },
  { layout: "cache" },
  { format: "messages" },
  { format: "openai-chat", model: "gpt-4o", layout: "cache", rawRequest: true },
  { format: "openai-responses", model: "gpt-4o" },
  { format: "anthropic", model: "claude-sonnet-4-5", layout: "cache" },
  { format: "gemini", model: "gemini-2.5-pro" },
  { format: "bedrock", model: "anthropic.claude-sonnet-4-5" },
];

t.test("the same definition changes nothing, however far all else has moved on", async (t) => {
  let now = Date.parse("2026-03-01T09:00:00Z");
  const shop = await startShop(t, { now: () => now });
  const ada = "/apps/shop/subjects/ada";
  const memory = `${ada}/memory/${(await shop.post(`${ada}/memory`, { text: "First" })).body.id}`;

  for (const [way, settings] of WAYS_TO_ASK.entries()) {
    const session = `/apps/shop/sessions/s${way}`;
    await shop.post(`${session}/messages`, { subject: "ada", messages: chatter(60, " and so on".repeat(5)) });
    for (let round = 1; round <= 4; round++) {
      const turn = await shop.turn({
        ...settings,
        session: `s${way}`,
        subject: "ada",
        budget: { contextTokens: 2000, outputTokens: 200 },
      });
      const usage = { inputTokens: Math.round(turn.receipt.inputTokens * 1.1) };
      const messages = [{ role: "assistant", content: "More words. ".repeat(60) }];
      bodyOf(await shop.post(`/turns/${turn.id}/finish`, { messages, usage }), 200);
      await shop.put(memory, { text: `Way ${way}, round ${round}` });
      await shop.put(`${ada}/state/profile`, { value: { style: `number ${round}` } });
      await shop.put(`${session}/summary`, { text: `Summary ${round}`, throughSeq: round * 4 });
      now += 3_600_000;
    }
  }
  const parent = await shop.turn({ subject: "ada", history: chatter(4), timeZone: "Asia/Tokyo" });
  await shop.turn({ app: undefined, scope: undefined, parent: parent.id });
  await shop.delete(`/turns/${parent.id}`);
  await shop.delete(memory);
  await shop.delete(`${ada}/state/profile`);

  const all = { total: 37, unchanged: 37, changed: 0, refused: 0 };
  t.strictSame(counts(await replay(shop, { definition: SHOP })), all);
  t.strictSame(counts(await replay(shop, { version: "live" })), all);
  const otherAgent = { ...SHOP, agents: { ...SHOP.agents, porter: { prompt: "Run." } } };
  t.strictSame(
    counts(await replay(shop, { definition: otherAgent })),
    all,
    "nor does an edit to another agent",
  );
});

t.test("reports the sections that an edit changes, and records nothing", async (t) => {
  const shop = await startShop(t);
  const [clerk] = [await shop.turn(), await shop.turn({ agent: "porter" })];
  const report = await replay(shop, { definition: withClerk({ prompt: "Answer in plain French." }) });
  t.strictSame(counts(report), { total: 2, unchanged: 1, changed: 1, refused: 0 });
  t.has(report.items[1], {
    id: clerk.id,
    version: shop.version,
    outcome: "changed",
    beforeTokens: clerk.receipt.inputTokens,
    tokenDelta: 1,
    sections: [{ id: "prompt", change: "changed", tokenDelta: 1 }],
  });
  t.strictSame([report.items[1].sections.length, report.items[1].newlyCut], [1, []]);
  t.equal((await shop.listAll("/turns")).length, 2);
  t.equal((await shop.listAll("/apps/shop/versions")).length, 1);
});

t.test("reports what would now be cut, and not what was cut already", async (t) => {
  const shop = await startShop(t);
  const documents = [{ text: "word ".repeat(400) }, { text: "word ".repeat(5000) }];
  await shop.turn({
    budget: TIGHT,
    documents,
    history: chatter(200),
    state: { scratch: "word ".repeat(500) },
  });
  const [item] = (await replay(shop, { definition: withClerk({ prompt: "Be kind. ".repeat(150) }) })).items;
  t.strictSame(item.newlyCut, ["doc.0", "conversation"]);
  t.equal(item.history.changed, true);
});

t.test("reports each refusal with its defect", async (t) => {
  const shop = await startShop(t);
  await shop.turn({ agent: "porter" });
  await shop.turn({ scope: { name: "Ada" } });
  await shop.turn({ scope: { name: "Bob", plan: "solo" }, budget: TIGHT });
  const agents = { clerk: { prompt: "Be kind. ".repeat(1000) } };
  const report = await replay(shop, { definition: { agents, ambient: SHOP.ambient } });
  t.strictSame(counts(report), { total: 3, unchanged: 0, changed: 1, refused: 2 });
  t.has(report.items[0].refusal, {
    defect: "window-overflow",
    limitTokens: 1000,
    largest: [{ id: "prompt" }],
  });
  t.has(report.items[2].refusal, { defect: "not-found", nearest: ["clerk"] });

  const ambient = { scope: { type: "object", required: ["plan"] } };
  const stricter = await replay(shop, { definition: { ...SHOP, ambient } });
  t.has(stricter.items[1].refusal, { defect: "ambient-invalid", issues: [{ path: "/scope/plan" }] });
});

t.test("a baseline leaves out what earlier releases changed or refuse", async (t) => {
  const shop = await startShop(t);
  await shop.turn({ agent: "porter" });
  await shop.turn();
  const definition = { ...SHOP, agents: { clerk: { prompt: "Answer in French." } } };
  await shop.put("/apps/shop", definition);
  t.has(await replay(shop, { definition }), { changed: 1, refused: 1 });
  t.has(await replay(shop, { definition, baseline: "live" }), { unchanged: 2 });
  t.has(await replay(shop, { definition: {}, baseline: "live" }), { unchanged: 1, refused: 1 });
});

t.test("pages through one agent's turns", async (t) => {
  const shop = await startShop(t);
  const ids = [];
  for (const agent of ["clerk", "porter", "clerk", "clerk"]) ids.push((await shop.turn({ agent })).id);
  const request = { version: "live", agent: "clerk", limit: 2 };
  const first = await replay(shop, request);
  const second = await replay(shop, { ...request, cursor: first.nextCursor });
  t.strictSame(
    [...first.items, ...second.items].map(({ id }) => id),
    [ids[3], ids[2], ids[0]],
  );
  t.has(second, { total: 1, nextCursor: null });
});

t.test("refuses a request that would check nothing", async (t) => {
  const shop = await startShop(t);
  const send = (request) => shop.post("/apps/shop/replays", request);
  t.equal((await send({})).status, 400);
  t.equal((await send({ definition: SHOP, version: "live" })).status, 400);
  t.equal((await send({ version: "nope" })).status, 404);
  t.has(await send({ version: "live", agent: "clrek" }), { status: 404, body: { nearest: ["clerk"] } });
  t.has(await send({ definition: withClerk({ tools: ["nope"] }) }), {
    status: 422,
    body: { defect: "definition-invalid", issues: [{ path: "/definition/agents/clerk/tools/0" }] },
  });
});

t.test("gives way between turns, and skips one that is deleted meanwhile", async (t) => {
  const shop = await startShop(t);
  const oldest = await shop.turn();
  for (let made = 1; made < 20; made++) await shop.turn();
  const run = () => replayTurns(shop.runtime, "shop", { version: "live" });
  t.ok((await turnsOfTheLoop(run)) >= 20);

  const { turns } = shop.runtime.store;
  const list = turns.list.bind(turns);
  t.capture(turns, "list", (query) => list(query).finally(() => turns.delete(oldest.id)));
  t.strictSame(counts(await run()), { total: 19, unchanged: 19, changed: 0, refused: 0 });
});

t.test("a store that fails is not the candidate's fault", async (t) => {
  const shop = await startShop(t);
  await shop.turn();
  t.capture(shop.runtime.store.turns, "readEnds", async () => {
    throw new Defect("store-unavailable", "The store is down.");
  });
  t.equal((await shop.post("/apps/shop/replays", { version: "live" })).status, 503);
});

t.test("one turn can be assembled again under another budget or definition", async (t) => {
  const shop = await startShop(t);
  await shop.post("/apps/shop/sessions/chat/messages", { messages: chatter(400) });
  const turn = await shop.turn({ session: "chat", budget: TIGHT });
  await shop.finish(turn);
  const send = (request) => shop.post(`/turns/${turn.id}/replay`, request);
  const again = async (request) => ReplayedTurn.parse(bodyOf(await send(request), 200));

  t.equal((await again({})).system, turn.system);
  const roomy = await again({ budget: { contextTokens: 100_000 } });
  t.has(
    roomy.receipt,
    { limitTokens: 99_800, history: { kept: 400, dropped: 0 } },
    "only what it could have seen",
  );
  t.has(await send({ budget: { contextTokens: 210 } }), { status: 422, body: { defect: "window-overflow" } });

  const draft = await again({ definition: withClerk({ prompt: "Answer in French." }), diff: true });
  t.has(draft.sections[0], { id: "prompt", text: "Answer in French." });
  t.strictSame(draft.diff.sections[0].edits[2], { op: "add", text: "French" });
  t.equal((await shop.listAll("/turns")).length, 1);
  await t.rejects(replayTurn(shop.runtime, turn.id, { version: "live" }, { onlyApp: "bank" }), {
    defect: "not-found",
  });
});
