import t from "tap";
import { createRuntime } from "../../src/index.js";

const round = (results) => [
  { role: "assistant", toolCalls: results.map((_, n) => ({ id: `c${n}`, name: "rows", arguments: "{}" })) },
  ...results.map((content, n) => ({ role: "tool", toolCallId: `c${n}`, content })),
];
const rowsOf = (n, rows) =>
  JSON.stringify(Array.from({ length: rows }, (_, row) => ({ name: `r${n}x${row}`, secret: "hidden" })));

async function start(t, view) {
  const runtime = await createRuntime({ tools: { rows: { view } }, agents: { a: { tools: ["rows"] } } });
  t.teardown(() => runtime.close());
  const turn = await runtime.turn({
    agent: "a",
    brief: "Go",
    conversation: "messages",
    budget: { contextTokens: 2e6 },
  });
  return (results) => runtime.step(turn.id, { messages: round(results) });
}

t.test("every view runs, however many results a step has", async (t) => {
  const step = await start(t, "{% for row in value %}{{ row.name }} {% endfor %}");
  const { loop, receipt } = await step(Array.from({ length: 250 }, (_, n) => rowsOf(n, 300)));
  t.equal(receipt.repairs.filter(({ code }) => code === "result-viewed").length, 250);
  t.notMatch(JSON.stringify(loop), "hidden");
});

t.test("a view that is code runs once for each result", async (t) => {
  let runs = 0;
  const step = await start(t, ({ value }) => (runs++, value.map(({ name }) => name).join(" ")));
  await step(Array.from({ length: 20 }, (_, n) => rowsOf(n, 2000)));
  t.equal(runs, 20);
});
