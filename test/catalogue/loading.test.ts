import t from "tap";
import { startRuntime } from "../../src/runtime/runtime.js";
import {
  assistant,
  call,
  calling,
  chat,
  codesOf,
  limit,
  result,
  startApp,
  user,
  words,
} from "../support/turns.js";
import { loadedIn, namesIn, offering } from "./fixture.js";

const SKY = ["sky__getForecast", "sky__getAlerts"];
const agent = "a";

t.test("loads what bears on the brief, after the fixed tools", async (t) => {
  const app = await startApp(t, offering());
  const turn = await app.dry({ agent, brief: "What is the forecast?" });
  t.strictSame(turn.receipt.catalogue, { total: 45, loaded: SKY });
  t.same(
    turn.request.tools.map((tool) => tool.function.name),
    ["clock", ...SKY],
  );

  const byExample = await app.dry({ agent, brief: "Return my money" });
  t.same(loadedIn(byExample), ["shop__refund"]);
  t.notMatch(JSON.stringify(byExample), /secretword/);
  t.equal(loadedIn(await app.dry({ agent, budget: { toolTokens: 4000 } })).length, 45, "all, where all fit");
});

t.test("follows the conversation until the subject changes, and keeps what it calls", async (t) => {
  const app = await startApp(t, offering());
  const history = [user("Check the weather"), assistant("Shall I get the forecast for your city?")];
  t.same(loadedIn(await app.dry({ agent, history, brief: "Yes" })), SKY);
  t.same(loadedIn(await app.dry({ agent, history, brief: "No, send an email" })), ["mail__send", ...SKY]);

  const called = [
    user("Go"),
    calling(call("1", "filler7")),
    result("1", "ok"),
    assistant("Done"),
    ...chat(4),
  ];
  t.same(loadedIn(await app.dry({ agent, history: called, brief: "Forecast" })), ["filler7", ...SKY]);
  t.same(loadedIn(await app.dry({ agent, history: called, brief: "Forecast", memoryWindow: 8 })), SKY);
});

t.test("keeps to the budget, the window and the provider's cap", async (t) => {
  const tools = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`t${n}`, { description: `Paints ${words(20)}` }]),
  );
  const app = await startApp(t, offering({ tools: [] }, { tools }));
  const ask = (budget, more) => app.dry({ agent, brief: "Paint", budget, ...more });
  for (const more of [{}, { format: "anthropic", model: "claude-sonnet-4-5" }]) {
    const { tools: spent } = (await ask({ toolTokens: 1500 }, more)).receipt.spend;
    t.ok(spent > 1300 && spent <= 1500, `${spent} tokens`);
  }
  t.ok(loadedIn(await ask(limit(1000, { toolTokens: 4000 }))).length > 5);
  t.equal(loadedIn(await ask({ toolTokens: 50_000 })).length, 128);
  t.equal((await ask({ toolTokens: 0 })).request.tools, undefined);
});

t.test("never loads, finds or names what the scope rules out", async (t) => {
  const app = await startApp(t, offering({ builtins: ["find_tools"] }));
  const turn = await app.open({ agent, brief: "Erase the database" });
  const calls = [call("1", "find_tools", '{"query":"erase database"}')];
  t.notMatch(JSON.stringify([turn, await app.step(turn, [calling(...calls)])]), /vault|wipe/);
  t.same(loadedIn(await app.step(turn, [calling(call("2", "vault__wipe")), result("2", "no")])), []);
  const admin = await app.dry({ agent, brief: "Erase the database", scope: { admin: true } });
  t.same(loadedIn(admin), ["vault__wipe"]);
  t.match(admin.tools[1].description, /46 tools, for: sky \(get, alerts, forecast\), .*vault \(wipe\)/);
});

t.test("a search or a call loads a tool from that step on, on any replica", async (t) => {
  const definition = offering({ builtins: ["find_tools"], budget: { toolTokens: 0 } });
  const app = await startApp(t, definition);
  const turn = await app.open({ agent });
  const found = await app.step(turn, [calling(call("1", "find_tools", '{"query":"translate"}'))]);
  t.match(found.request.messages.at(-1).content, /"My Server__translate": Translates a sentence/);
  t.strictSame(found.receipt.catalogue, { total: 45, loaded: ["My Server__translate"], changed: true });

  const replica = await startApp(t, definition, { runtime: startRuntime({ store: app.runtime.store }) });
  const mapped = found.request.tools.at(-1).function.name;
  const used = await replica.step(turn, [calling(call("2", mapped)), result("2", "ok")]);
  t.strictSame([used.tools, used.receipt.catalogue.changed], [found.tools, undefined]);
  const guessed = await app.step(turn, [calling(call("3", "mail__send")), result("3", "ok")]);
  t.same(namesIn(guessed), ["clock", "find_tools", "mail__send", "My Server__translate"]);
  t.same((await app.read(turn)).steps.at(-1).tools, guessed.tools);
});

t.test("takes a turn's own tools, and loads the one that toolChoice names", async (t) => {
  const app = await startApp(t, offering());
  const tools = [
    {
      name: "bake",
      description: "Bakes bread.",
      offer: true,
      inputSchema: { properties: { n: { minimum: "1" } } },
    },
    { name: "brew", description: "Brews tea.", offer: true },
    { name: "mail__send", description: "Mine." },
  ];
  const turn = await app.open({ agent, tools, brief: "Email me some bread" });
  t.same(
    [namesIn(turn), codesOf(turn.receipt.warnings)],
    [["clock", "mail__send", "bake"], ["schema-doubtful"]],
  );
  const toolChoice = { mode: "tool", name: "brew" };
  t.same(loadedIn(await app.step(turn, [calling(call("1", "clock")), result("1", "9")], { toolChoice })), [
    "brew",
    "bake",
  ]);
});

async function say(app, brief, answer = "Fine.") {
  const turn = await app.open({ agent, session: "s", brief });
  await app.finish(turn, [assistant(answer)]);
  return turn;
}

t.test("the cache layout holds its tools until an eviction", async (t) => {
  const app = await startApp(t, offering({ layout: "cache", builtins: ["find_tools"], budget: limit(2000) }));
  await say(app, "Forecast", words(900));
  const held = await say(app, "Send an email", words(900));
  t.match(held.receipt, { catalogue: { loaded: SKY, changed: undefined }, history: { dropped: 0 } });
  const evicted = await say(app, "Send an email");
  t.match(evicted.receipt, {
    catalogue: { loaded: ["mail__send"], changed: true },
    history: { reason: "eviction" },
  });
  t.same((await say(app, "Return my money")).tools, evicted.tools);
});

t.test("without find_tools, it holds them until a brief clearly needs another", async (t) => {
  const app = await startApp(t, offering({ layout: "cache" }));
  await say(app, "Forecast");
  for (const brief of ["Thanks", "Any storm warnings?", "The weather forecast for my city, as an email"]) {
    t.strictSame((await say(app, brief)).receipt.catalogue, { total: 45, loaded: SKY }, brief);
  }
  t.match((await say(app, "Refund my order")).receipt.catalogue, { loaded: ["shop__refund"], changed: true });
});

t.test("a replay tells the tools that an edit would load or lose", async (t) => {
  const app = await startApp(t, offering());
  await app.open({ agent, brief: "Send an email" });
  const replay = async (definition) =>
    (await app.ok("POST", "/apps/default/replays", { definition })).items[0];
  t.equal((await replay(offering())).outcome, "unchanged");
  const { mail__send: send, ...tools } = offering().tools;
  const { tools: changes } = await replay(offering({}, { tools: { ...tools, post__send: send } }));
  t.same(changes.map(({ name, change }) => `${name} ${change}`).sort(), [
    "mail__send removed",
    "post__send added",
  ]);
});

t.test("lists the likeliest skills within their budget, and all of them without one", async (t) => {
  const topics = ["pottery", "sailing", "taxes", "violin", "welding", "yoga"];
  const skills = Object.fromEntries(
    topics.map((name) => [name, { description: words(10), instructions: "Do it." }]),
  );
  const app = await startApp(t, { skills, agents: { a: { offerSkills: ["*"], layout: "cache" } } });
  t.equal((await app.dry({ agent, budget: { skillTokens: 1000 } })).receipt.skills, undefined);
  const ask = (brief) => app.open({ agent, session: "s", brief, budget: { skillTokens: 50 } });
  const turn = await ask("Teach me the violin");
  t.strictSame(turn.receipt.skills, { total: 6, listed: ["violin", "pottery"] });
  t.match(turn.system, /- violin: .*\n- pottery: [^-]*$/s);
  t.same((await ask("And pottery")).system, turn.system);
  t.equal((await ask("Now yoga")).receipt.skills.listed[0], "yoga");
});

t.test("loads no more strict tools than Claude takes", async (t) => {
  const tools = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`t${n}`, { strict: true }]));
  const app = await startApp(t, { tools, agents: { a: { tools: ["t0"], offerTools: ["*"] } } });
  t.equal(loadedIn(await app.dry({ agent, format: "anthropic", model: "claude-sonnet-4-5" })).length, 19);
});
