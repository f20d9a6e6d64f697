import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { mullion } from "../support/command.js";
import { folderWith, matchLines } from "../support/folder.js";

const linesOf = (text) => text.trimEnd().split("\n");

t.test("the starter passes with no warnings, and is never written over anything", async (t) => {
  const cwd = folderWith(t, { "old/agents/assistant.md": "Mine." });
  t.match(await mullion(["init", "new"], { cwd }), { code: 0 });
  t.match(await mullion(["check", "new", "--strict"], { cwd }), {
    code: 0,
    stdout: /: 1 agent, 1 skill, 1 tool, 1 state block, 0 warnings\.\n$/,
    stderr: /^$/,
  });

  t.match(await mullion(["init", "old"], { cwd }), { code: 1, stderr: /assistant.md already exists/ });
  t.same(readdirSync(join(cwd, "old")), ["agents"]);
  t.equal(readFileSync(join(cwd, "old/agents/assistant.md"), "utf8"), "Mine.");
});

t.test("each of the compiler's faults has its file and line", async (t) => {
  const cwd = folderWith(t, {
    "app/mullion.yaml": "tools:\n  search: {}\nambient:\n  sections:\n    - id: a\n      text: '{% if %}'\n",
    "app/agents/a\x1b[31m.md": "---\ntools:\n  - search\n  - serch\n---\nHi",
  });
  const { code, stdout, stderr } = await mullion(["check", "app", "--json"], { cwd });
  t.equal(code, 1);
  matchLines(t, linesOf(stderr), [
    /^app\/agents\/a\\u001b\[31m.md:4: error: .*"serch"/,
    /^app\/mullion.yaml:6: error: /,
    /^error: app has 2 faults\.$/,
  ]);
  t.match(JSON.parse(stdout).findings[1], {
    file: "app/mullion.yaml",
    line: 6,
    path: "/ambient/sections/0/text",
  });
});

t.test("check ends though a config module leaves a timer running", async (t) => {
  const cwd = folderWith(t, { "mullion.config.mjs": "setInterval(() => {}, 1000); export default {};" });
  t.match(await mullion(["check"], { cwd }), { code: 0, stdout: /0 agents/ });
});

t.test("--json prints only the definition, and warnings fail only with --strict", async (t) => {
  const dir = folderWith(t, {
    "mullion.yaml":
      "tools:\n  t:\n    description: T.\n    inputSchema: { type: object, default: { n: 9223372036854775807 } }",
    "agents/a.md": "---\ntools: [t]\n---\nHi",
    "agents/notes.txt": "",
  });
  const { code, stdout, stderr } = await mullion(["check", dir], { env: { MULLION_JSON: "1" } });
  t.match(
    { code, stdout, stderr },
    { code: 0, stdout: /"n": 9223372036854775807/, stderr: /notes.txt: warning: / },
  );
  t.same(JSON.parse(stdout).agents, { a: { tools: ["t"], prompt: "Hi" } });
  t.match(await mullion(["check", dir, "--strict"]), { code: 1, stderr: /--strict allows none/ });
});

t.test("warns of tools that take over a quarter of an agent's window", async (t) => {
  const cwd = folderWith(t, {
    "tools/s.json": JSON.stringify([{ name: "big", description: "word ".repeat(2100) }]),
    "agents/small.md": "---\ntools: [s__big]\nbudget: { contextTokens: 8000 }\n---\nHi",
    "agents/large.md": "---\ntools: [s__big]\n---\nHi",
  });
  const { stderr } = await mullion(["check"], { cwd });
  matchLines(t, linesOf(stderr), [
    /^agents\/small.md:2: warning: The tools take 2,1\d\d of the window's 8,000/,
  ]);
});
