import t from "tap";
import { findFailures, parseGrowth } from "../../src/cli/replay-gate.js";
import { SHOP, startShop, withClerk } from "../resources/fixture.js";
import { mullion } from "../support/command.js";

const shop = await startShop(t);
const url = await shop.listen();
const porter = await shop.turn({ agent: "porter" });
for (let made = 0; made < 104; made++) await shop.turn();

function replay(t, definition, ...flags) {
  const dir = t.testdir({ "mullion.json": JSON.stringify(definition, null, 2) });
  return mullion(["replay", dir, "--url", url, "--app", "shop", ...flags]);
}

t.test("passes an edit within its allowance, with progress and a row for each kind of change", async (t) => {
  const run = await replay(t, withClerk({ prompt: "Answer in plain French." }), "--max-growth", "1");
  t.equal(run.code, 0);
  t.match(run.stderr, /Replayed 100 turns…\nReplayed 105 turns\.\n/);
  t.match(run.stdout, /^105 turns of "shop" under version \w+: 1 unchanged, 104 changed, 0 refused\.\n/);
  t.match(run.stdout, /\nprompt +changed +104 +\+1 /);
  t.match(run.stdout, /\nPassed\.\n$/);
});

t.test("fails on a refusal, and says which turn and why", async (t) => {
  const run = await replay(t, { ...SHOP, agents: { clerk: SHOP.agents.clerk } });
  t.equal(run.code, 1);
  t.match(run.stdout, `not-found: 1 turn, such as ${porter.id}\n  There is no agent "porter".`);
  t.match(run.stdout, /\nFailed: 1 turn would be refused\.\n$/);
});

t.test("fails on growth, and prints the report as JSON", async (t) => {
  const longer = withClerk({ prompt: "Be kind. ".repeat(100) });
  const run = await replay(t, longer, "--max-growth", "10%", "--limit", "3", "--json");
  t.equal(run.code, 1);
  t.has(JSON.parse(run.stdout), {
    total: 3,
    changed: 3,
    passed: false,
    failures: ["3 turns would grow by more than 10%."],
    items: [{ sections: [{ id: "prompt" }] }],
  });
});

t.test("names the file and line of a fault in the candidate", async (t) => {
  const run = await replay(t, { agents: { clerk: { prompt: "Hi", tools: ["nope"] } } });
  t.equal(run.code, 1);
  t.match(run.stderr, /mullion\.json:6: error: .*nope/);
});

t.test("the gate allows growth up to its limit exactly", async (t) => {
  const items = [{ outcome: "changed", beforeTokens: 200, tokenDelta: 5, newlyCut: ["memory"] }];
  const passes = (limit) => findFailures(items, { maxGrowth: parseGrowth(limit) }).length === 0;
  t.strictSame(["5", "4", "0", "2.5%", "2.4%"].map(passes), [true, false, false, true, false]);
  t.strictSame(findFailures(items, { failOnCuts: true }), ["1 turn would be cut further."]);
  for (const text of ["", "-1", "1.5", "ten", "5%%"]) t.throws(() => parseGrowth(text), /number of tokens/);
});
