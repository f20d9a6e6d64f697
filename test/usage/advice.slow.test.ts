import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { providerFor } from "../../src/providers/index.js";
import { dataDir, needsData } from "../support/needs.js";
import { startApp, words } from "../support/turns.js";

const read = (name) => JSON.parse(readFileSync(join(dataDir, "conversations", `${name}.json`), "utf8"));
const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };

function airline(conversations) {
  const data = read("airline");
  const tools = data.tools.map(({ function: { name, description, parameters } }) => [
    name,
    { description, inputSchema: parameters },
  ]);
  const sessions = data.conversations
    .slice(0, conversations)
    .map((chat) => providerFor("openai-chat").readMessages(chat, ""));
  return { prompt: data.policy, tools: Object.fromEntries(tools), sessions };
}

/** Plays conversations live, a turn for each user message and a step for each round of calls. */
async function play(t, { prompt, tools, sessions }, agent = {}, more = () => ({})) {
  const app = await startApp(t, {
    defaults: { format: "anthropic", model: "claude-sonnet-4-5" },
    models: { "claude-*": { prices: PRICES } },
    tools,
    agents: { a: { prompt, tools: Object.keys(tools), ...agent } },
  });
  const receipts = [];
  let turns = 0;
  for (const [session, messages] of sessions.entries()) {
    let [turn, pending] = [undefined, []];
    for (const message of [...messages, { role: "user" }]) {
      if (turn && message.role === "assistant" && pending.at(-1)?.role === "tool") {
        receipts.push((await app.step(turn, pending.splice(0))).receipt);
      }
      if (message.role !== "user") pending.push(message);
      else {
        if (turn) await app.finish(turn, pending);
        const now = new Date(++turns * 60_000).toISOString();
        const request = { agent: "a", session: `s${session}`, brief: message.content, now, ...more(turns) };
        [turn, pending] = [message.content && (await app.open(request)), []];
        if (turn) receipts.push(turn.receipt);
      }
    }
  }
  // Claude caches only in the cache layout, where all that it does not read it writes.
  const sum = (of) => receipts.reduce((total, receipt) => total + of(receipt), 0);
  const sent = sum((receipt) => receipt.inputTokens);
  const cached = agent.layout === "cache" ? sum((receipt) => receipt.cache.reusedTokens) : 0;
  const usd =
    ((sent - cached) * (agent.layout === "cache" ? PRICES.cacheWrite : PRICES.input) +
      cached * PRICES.cacheRead) /
    1e6;
  const advice = async (code) =>
    (await app.ok("GET", "/apps/default/advice")).items.filter((item) => !code || item.code === code);
  return { sent, uncached: sent - cached, usd, advice };
}

function near(t, said, found, what) {
  t.ok(Math.abs(said / found - 1) <= 0.2, `${what}: ${said} was said, and ${found} found`);
}

/** Follows one piece of advice, and compares what it said with what then happens. */
async function follow(t, code, measure, before, change) {
  const [advice] = await before.advice(code);
  const after = await change(advice);
  near(t, advice.savedTokens, Math.abs(before[measure] - after[measure]), "tokens");
  if (code !== "often-cut") near(t, advice.savedUsd, before.usd - after.usd, "dollars");
  return { advice, after };
}

t.test("cache-layout, and then nothing more", needsData(), async (t) => {
  const data = airline(3);
  const before = await play(t, data);
  const [{ names: unused }] = await before.advice("tools-unused");
  await follow(t, "cache-layout", "uncached", before, () => play(t, data, { layout: "cache" }));
  const tools = Object.keys(data.tools).filter((name) => !unused.includes(name));
  await follow(t, "tools-unused", "sent", before, () => play(t, data, { tools }));
  t.strictSame(await (await play(t, data, { layout: "cache", tools, folding: {} })).advice(), []);
});

t.test("cache-broken", needsData(), async (t) => {
  const data = airline(3);
  const agent = { layout: "cache", prompt: `Ticket $ARGUMENTS.\n${data.prompt}` };
  const before = await play(t, data, agent, (turn) => ({ args: `T${turn}` }));
  const { advice } = await follow(t, "cache-broken", "uncached", before, () =>
    play(t, data, agent, () => ({ args: "T" })),
  );
  t.match(advice, { agent: "a", names: ["prompt"], message: /Keep args out/ });
});

t.test("folding", needsData(), async (t) => {
  const data = {
    prompt: "You write code.",
    tools: { read: { description: "Read." } },
    sessions: [read("coding").slice(0, 160)],
  };
  await follow(t, "folding", "sent", await play(t, data), () => play(t, data, { folding: {} }));
});

t.test("often-cut", needsData(), async (t) => {
  const data = airline(3);
  const budget = (contextTokens) => ({ budget: { contextTokens, outputTokens: 200 } });
  const chained = { ...data, sessions: [data.sessions.flat()] };
  const before = await play(t, chained, budget(8000));
  const { advice } = await follow(t, "often-cut", "sent", before, () => play(t, chained, budget(16_000)));
  t.match(advice.message, /budget.contextTokens to 16,000/);
});

t.test("often-cut names a section's own budget", async (t) => {
  const app = await startApp(t);
  for (let n = 0; n < 4; n++)
    await app.ok("POST", "/apps/default/subjects/u/memory", { text: words(40, `fact${n}`) });
  const usedWith = async (memoryTokens) => {
    const { receipt } = await app.open({ subject: "u", budget: { memoryTokens } });
    return receipt.sections.find(({ id }) => id === "memory").usedTokens;
  };
  const used = [await usedWith(100), await usedWith(100), await usedWith(100)];
  const { items } = await app.ok("GET", "/apps/default/advice");
  const [, needed] = /budget.memoryTokens to (\d+)/.exec(items[0].message);
  t.match(items, [{ code: "often-cut", savedTokens: 3 * ((await usedWith(Number(needed))) - used[0]) }]);
});
