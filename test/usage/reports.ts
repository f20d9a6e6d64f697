import { recordCall } from "../../src/runtime/usage/record-call.js";
import { tallySome } from "../../src/runtime/usage/tallies.js";
import { assistant, call, calling, chat, limit, result, startApp, words } from "../support/turns.js";

const DEFINITION = {
  agents: { support: { prompt: "Help." }, sales: { prompt: "Sell." } },
  models: { "acme-*": { like: "gpt-4.1", prices: { input: 2, output: 10, cacheRead: 0.5 } } },
};
const START = Date.parse("2026-03-01T22:00:00Z");
const loop = (id) => [calling(call(id)), result(id, "ok")];

async function setUp(t, db) {
  const clock = { now: START };
  const app = await startApp(t, DEFINITION, { db, now: () => clock.now });
  const get = (path, query) => app.ok("GET", `${path}?${new URLSearchParams(query)}`);
  return {
    ...app,
    clock,
    rate: ({ id }, name, value, comment) => app.ok("POST", `/turns/${id}/feedback`, { name, value, comment }),
    list: async (query = {}) => (await get("/turns", { limit: 1000, ...query })).items,
    usage: (query = {}) => get("/apps/default/usage", query),
  };
}

/** What any store must show of usage. `newDb` names a new, empty one. */
export async function reports(t, newDb) {
  await t.test("a listed turn sums its calls, each at the price of the model that it went to", async (t) => {
    const app = await setUp(t, await newDb());
    const turn = await app.open({ model: "acme-1", format: "openai-chat" });
    const first = { inputTokens: 1000, cachedTokens: 400, outputTokens: 50 };
    await app.step(turn, loop("a"), { usage: first, model: "claude-sonnet-4-5", format: "anthropic" });
    await app.usage();
    const content = [{ type: "tool_use", id: "b", name: "lookup", input: {} }];
    const usage = { input_tokens: 10, cache_creation_input_tokens: 2000, output_tokens: 100 };
    const providerMessages = { format: "anthropic", messages: [{ role: "assistant", content, usage }] };
    await app.step(turn, [result("b", "ok")], { providerMessages, model: "nobody-knows" });
    await app.finish(turn, [assistant("Done.")], { usage: { inputTokens: 7, outputTokens: 1 } });

    const expected = {
      model: "acme-1",
      calls: 3,
      unpricedCalls: 1,
      usage: { inputTokens: 3017, cachedTokens: 400, cacheWriteTokens: 2000, outputTokens: 151 },
      costUsd: (600 * 2 + 400 * 0.5 + 50 * 10 + (10 * 3 + 2000 * 3.75 + 100 * 15)) / 1e6,
    };
    t.hasStrict((await app.list())[0], expected, "ahead of its tally");
    const { items } = await app.usage({ groupBy: "model" });
    t.hasStrict((await app.list())[0], expected, "and from it");
    t.hasStrict(await app.read(turn), { usage: expected.usage, costUsd: expected.costUsd });
    t.strictSame(
      items.map(({ key, turns, calls, costUsd }) => [key, turns, calls, costUsd]),
      [
        ["claude-sonnet-4-5", 0, 1, 0.00903],
        ["acme-1", 1, 1, 0.0019],
        ["nobody-knows", 0, 1, 0],
      ],
    );
  });

  await t.test("each call that Mullion made counts, and a report of the same window does not", async (t) => {
    const app = await setUp(t, await newDb());
    const turn = await app.open({ model: "acme-1" });
    const usage = { inputTokens: 100 };
    for (const _attempt of [1, 2])
      await recordCall(app.runtime, turn.id, { step: 0, model: "acme-1", usage });
    await app.finish(turn, [], { usage });
    t.hasStrict((await app.usage()).total, { calls: 2, inputTokens: 200, costUsd: 0.0004 });
  });

  await t.test("every grouping of every period is the sum of its turns, after deletions too", async (t) => {
    const app = await setUp(t, await newDb());
    const turns = [];
    for (let n = 0; n < 30; n++) {
      app.clock.now = START + n ** 3 * 11_003;
      const turn = await app.open({
        agent: [undefined, "support", "sales"][n % 3],
        model: n % 4 ? "acme-1" : `acme-${"long".repeat(30)}`,
        ...(n % 5 > 0 && { subject: `u${n % 5}`, session: `s${n % 10}` }),
        ...(n % 2 && { tags: { plan: n % 7 ? "free" : "plus" } }),
        ...(n % 6 === 0 && { documents: [{ text: words(500) }], budget: limit(300) }),
      });
      if (n % 8 === 0) await tallySome(app.runtime);
      if (n % 9)
        await app.finish(turn, [assistant("Hi")], { usage: { inputTokens: 20 + n, outputTokens: n } });
      if (n % 4 === 1) await app.rate(turn, "stars", n / 10);
      turns.push(turn);
    }
    const KEYS = {
      day: (turn) => turn.createdAt.slice(0, 10),
      "tag:plan": (turn) => turn.tags?.plan,
      "tag:constructor": () => null,
      ...Object.fromEntries(
        ["agent", "model", "version", "subject", "session"].map((by) => [by, (turn) => turn[by]]),
      ),
    };
    const at = (ms) => new Date(START + ms).toISOString();
    const PERIODS = [
      {},
      { since: at(11_003), until: at(27 ** 3 * 11_003) },
      { since: at(11_004), agent: "sales" },
    ];
    const sumOf = (listed) => {
      const sum = (of) => listed.reduce((total, turn) => total + Number(of(turn) ?? 0), 0);
      const input = sum((turn) => turn.usage?.inputTokens);
      return [listed.length, sum((turn) => turn.calls), input, sum((turn) => turn.cut)].concat(
        sum((turn) => turn.costUsd).toFixed(9),
        sum((turn) => turn.inputTokens),
        sum((turn) => turn.feedback[0]?.value).toFixed(6),
      );
    };
    const figuresOf = ({ turns, calls, inputTokens, cutTurns, costUsd, spend, feedback: { stars } }) =>
      [turns, calls, inputTokens, cutTurns].concat(
        costUsd.toFixed(9),
        Object.values(spend).reduce((a, b) => a + b),
        (stars ? stars.count * stars.mean : 0).toFixed(6),
      );
    const compare = async () => {
      for (const period of PERIODS) {
        const listed = await app.list(period);
        for (const [groupBy, keyOf] of Object.entries(KEYS)) {
          const { items, total } = await app.usage({ groupBy, ...period });
          const keys = [...new Set(listed.map((turn) => keyOf(turn) ?? null))];
          const groups = keys.map((key) => [
            key,
            sumOf(listed.filter((turn) => (keyOf(turn) ?? null) === key)),
          ]);
          t.strictSame(new Map(items.map((item) => [item.key, figuresOf(item)])), new Map(groups), groupBy);
          t.strictSame(figuresOf(total), sumOf(listed));
        }
      }
    };
    await compare();
    t.match((await app.usage()).total, { turns: 30, cutTurns: 5, calls: 26 });

    const page = await app.usage({ limit: 3 });
    const rest = await app.usage({ cursor: page.nextCursor });
    t.strictSame(
      [...page.items, ...rest.items].map(({ key }) => key.slice(8)),
      ["01", "02", "03", "04", "05"],
    );

    await app.ok("DELETE", "/apps/default/subjects/u1");
    await app.ok("DELETE", "/apps/default/sessions/s2");
    await app.ok("DELETE", `/turns/${turns[5].id}`);
    await app.rate(turns[9], "stars", -1);
    await compare();
    while (await app.runtime.store.expire({ now: app.clock.now, before: app.clock.now + 1 }));
    t.hasStrict(await app.usage(), { total: { turns: 0, costUsd: 0 } });
    t.strictSame((await app.usage({ groupBy: "agent" })).items, []);
  });

  await t.test("totals stay true while turns are written, tallied and erased at once", async (t) => {
    const app = await setUp(t, await newDb());
    const live = async (subject) => {
      for (let n = 0; n < 4; n++) {
        const turn = await app.open({ subject, model: "acme-1" });
        await Promise.all([
          app.step(turn, loop("a"), { usage: { inputTokens: 10 } }),
          tallySome(app.runtime),
        ]);
        await Promise.all([app.rate(turn, "thumbs", 1), app.usage()]);
      }
      if (subject < "c")
        await Promise.all([tallySome(app.runtime), app.ok("DELETE", `/apps/default/subjects/${subject}`)]);
    };
    await Promise.all(["a", "b", "c", "d"].map(live));
    t.hasStrict((await app.usage()).total, {
      turns: 8,
      inputTokens: 80,
      feedback: { thumbs: { count: 8, mean: 1 } },
    });
  });

  await t.test("filters look at every window of a turn", async (t) => {
    const app = await setUp(t, await newDb());
    const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
    const plain = await app.open({
      brief: `${words(3000)} Where is ORDER 17, Zoë? 注文を返品したい`,
      model: "acme-1",
    });
    const late = await app.open({
      brief: "Order 170",
      history: chat(10),
      budget: limit(400),
      model: "acme-1",
    });
    const step = { messages: [calling(call("a")), result("a", words(900))], model: "acme-2" };
    await app.ok("POST", `/turns/${late.id}/steps`, step, {
      traceparent: `00-${traceId}-00f067aa0ba902b7-01`,
    });
    await app.rate(plain, "thumbs", 1);
    await app.usage();
    await app.rate(plain, "thumbs", -1, "Wrong order.");
    await app.rate(late, "a:b", 0.5);

    const CASES = [
      [{ model: "acme-1" }, late, plain],
      [{ model: "acme-2" }, late],
      [{ version: plain.version }, late, plain],
      [{ app: "default", version: "live" }, late, plain],
      [{ version: "0123456789abcdef" }],
      [{ cut: true }, late],
      [{ cut: false }, plain],
      [{ warning: "result-cut" }, late],
      [{ traceId }, late],
      [{ feedback: "thumbs" }, plain],
      [{ feedback: "thumbs:1" }],
      [{ feedback: "thumbs:-1.0" }, plain],
      [{ feedback: "a:b" }, late],
      [{ feedback: "a:b:0.5", cut: true }, late],
      [{ q: "order" }, late, plain],
      [{ q: "17 ZOË order" }, plain],
      [{ q: "返品" }, plain],
      [{ q: "order", limit: 1 }, late],
      [{ q: "order refund" }],
    ];
    for (const [query, ...found] of CASES) {
      t.strictSame(
        (await app.list(query)).map(({ id }) => id),
        found.map(({ id }) => id),
        JSON.stringify(query),
      );
    }
    t.hasStrict((await app.list())[0], {
      cuts: 0,
      history: { dropped: 0 },
      losses: { cut: ["results"], dropped: [], cacheBrokenBy: ["model"], warnings: ["result-cut"] },
    });
    const createdAt = new Date(START).toISOString();
    t.strictSame((await app.read(plain)).feedback, [
      { name: "thumbs", value: -1, comment: "Wrong order.", createdAt },
    ]);
  });
}
