import t from "tap";
import { mullion } from "../support/command.js";
import { folderWith } from "../support/folder.js";

const FILES = {
  "mullion.yaml": `
ambient:
  scope: { type: object, required: [name], properties: { name: { type: string } } }
  sections: [{ id: who, text: "Helping {{ scope.name }}.", budgetTokens: 16 }]
tools: { search: { description: Find. } }`,
  "agents/a.md": "---\ntools: [search]\n---\nTopic: $ARGUMENTS",
  "scope.json": Buffer.from('\uFEFF{"name": "Zoë"}', "utf16le"),
};

t.test("prints a table of sections, with each cut and its reason", async (t) => {
  const scope = JSON.stringify({ name: "long ".repeat(40) });
  const args = ["turn", folderWith(t, FILES), "--agent", "a", "--scope", scope, "--args", "tea", "--text"];
  const { code, stdout } = await mullion([...args, "--brief", "Hi\x1b[2J", "--context-tokens", "5000"]);
  t.equal(code, 0);
  t.match(stdout, /^SECTION +TOKENS +BUDGET +FIT +TEXT\nprompt +3 +- +kept +Topic: tea$/m);
  t.match(stdout, /^sys\.who +1\d +16 +cut from 4\d \(section-budget\) +Helping long/m);
  t.match(stdout, /^Tools: search \(\d+ tokens\)\nInput: \d+ of 904 tokens$/m);
  t.match(stdout, "[user]\n  Hi\\u001b[2J\n");
  t.notOk(stdout.includes("\x1b"));
});

t.test("--json prints the turn, from a request that flags override", async (t) => {
  const request = JSON.stringify({
    app: "other",
    agent: "a",
    brief: "Old",
    format: "openai-chat",
    model: "gpt-4o",
  });
  const args = ["turn", "--request", request, "--scope", "@scope.json", "--brief", "New", "--json"];
  const turn = JSON.parse((await mullion(args, { cwd: folderWith(t, FILES) })).stdout);
  t.match(turn.request.messages, [{ content: /Helping Zoë\./ }, { role: "user", content: "New" }]);
});

t.test("a refusal is a line that says what to do", async (t) => {
  const cwd = folderWith(t, FILES);
  t.match(await mullion(["turn", "--scope", "{}"], { cwd }), {
    code: 1,
    stderr: /^error: ambient-invalid: .*\/scope\/name.*\n$/,
  });
  t.match(await mullion(["turn", "--scope", "{name:Ada}"], { cwd }), {
    code: 1,
    stderr: /^error: --scope is not valid JSON: .* single quotes.*\n$/,
  });
});
