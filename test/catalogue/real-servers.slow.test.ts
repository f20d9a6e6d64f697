import t from "tap";
import { load } from "../support/folder.js";
import { needsData, readData } from "../support/needs.js";
import { faultsIn } from "../support/provider-rules.js";
import { startApp } from "../support/turns.js";
import { loadedIn } from "./fixture.js";

const MODELS = {
  "openai-chat": "gpt-4o",
  "openai-responses": "gpt-4o",
  anthropic: "claude-sonnet-4-5",
  gemini: "gemini-2.5-flash",
  bedrock: "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
};

t.test("every tool of 70 real servers makes a valid body in each format", needsData(), async (t) => {
  const { tools: listed, tasks } = readData("catalogues/mcp.json");
  const files = listed.map(({ server }) => [
    `tools/${server}.json`,
    JSON.stringify(listed.filter((tool) => tool.server === server)),
  ]);
  const {
    definition: { tools },
    warnings,
  } = await load(t, Object.fromEntries(files));
  t.match(warnings, { length: 1, 0: /"read_pdf" is left out/ });
  const names = Object.keys(tools);
  const app = await startApp(t, { tools, agents: { a: { offerTools: ["*"], builtins: ["find_tools"] } } });

  for (const [format, model] of Object.entries(MODELS)) {
    const seen = new Set();
    for (let from = 0; from < names.length; from += 100) {
      const toolCalls = names
        .slice(from, from + 100)
        .map((name, at) => ({ id: `c${at}`, name, arguments: "{}" }));
      const history = [
        { role: "user", content: "Go" },
        { role: "assistant", toolCalls },
      ];
      const turn = await app.dry({ agent: "a", format, model, history, budget: { toolTokens: 55_000 } });
      t.same(faultsIn(format, turn.request, model), [], `${format}, from ${from}`);
      for (const name of loadedIn(turn)) seen.add(name);
    }
    t.equal(seen.size, 526);

    const request = { format, model, brief: tasks[0].brief };
    const turn = await app.dry({ agent: "a", ...request });
    const fixed = await app.dry({ ...request, tools: turn.tools.map(({ builtin: _, ...spec }) => spec) });
    t.equal(turn.receipt.spend.tools, fixed.receipt.spend.tools, "tools that are counted apart add up");
    t.ok(turn.tools[0].description.length < 1200);
  }
});
