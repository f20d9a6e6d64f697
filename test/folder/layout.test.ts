import { execFileSync } from "node:child_process";
import { join } from "node:path";
import t from "tap";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { loadFolder } from "../../src/definition/folder/index.js";
import { folderWith, load, matchLines, skillText } from "../support/folder.js";

const FILES = {
  "mullion.yaml": "tools:\n  search:\n    description: Find.\nworkspace:\n  identity: Acme\n",
  "agents/writer.md": "---\ntools:\n  - search\n---\n\nWrite {{ this }} for $ARGUMENTS.\n",
  "agents/editor.yml": "prompt: Edit.\n",
  "agents/critic.json": '{"prompt": "Judge."}',
  "skills/team/cite/SKILL.md": skillText("cite"),
  "TOOLS.md": "Tools.\n",
  "SOUL.md": "\nBe kind.\n\n",
  "memory/MEMORY.md": "Closed on Sundays.\n",
  "README.md": "Not part of it.",
  "agents/.writer.md.swp": "\0",
  "agents/writer.md~": "A backup.",
};

t.test("a folder becomes the JSON definition", async (t) => {
  const { definition, findings } = await load(t, FILES);
  t.same(findings, []);
  t.strictSame(definition, {
    tools: { search: { description: "Find." } },
    workspace: {
      identity: "Acme",
      files: [
        { name: "SOUL.md", text: "Be kind." },
        { name: "TOOLS.md", text: "Tools." },
      ],
      memory: "Closed on Sundays.",
    },
    agents: {
      critic: { prompt: "Judge." },
      editor: { prompt: "Edit." },
      writer: { tools: ["search"], prompt: "Write {{ this }} for $ARGUMENTS." },
    },
    skills: { cite: { description: "About cite.", instructions: "Do it." } },
  });
});

t.test("a pointer leads back to its file and line, or to the nearest thing around it", async (t) => {
  const { locate } = await load(t, FILES);
  t.same(locate("/tools/search/description"), { file: "mullion.yaml", line: 3 });
  t.same(locate("/tools/search/missing/deeper"), { file: "mullion.yaml", line: 2 });
  t.same(locate("/agents/writer/tools/0"), { file: "agents/writer.md", line: 3 });
  t.same(locate("/agents/writer/prompt"), { file: "agents/writer.md", line: 6 });
  t.same(locate("/skills/cite/instructions"), { file: "skills/team/cite/SKILL.md", line: 5 });
  t.same(locate("/workspace/files/1/text"), { file: "TOOLS.md", line: 1 });
});

t.test("the definition is the same bytes on any machine", async (t) => {
  const here = { ...FILES, "agents/caf\u00e9.md": "Serve.\nWell." };
  const there = Object.entries(here)
    .reverse()
    .map(([name, text]) => [
      name
        .normalize("NFD")
        .replace("SOUL.md", "Soul.MD")
        .replace(/^agents/, "Agents")
        .replace(".yaml", ".YML"),
      `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    ]);
  const [a, b] = [await load(t, here), await load(t, Object.fromEntries(there))];
  t.same(b.findings, []);
  t.equal(JSON.stringify(b.definition), JSON.stringify(a.definition));
});

t.test("two sources for one name are a fault that names both", async (t) => {
  const { faults } = await load(t, {
    "mullion.yaml": "agents:\n  a: {}\nworkspace:\n  memory: x\n  files:\n    - { name: SOUL.md, text: x }\n",
    "mullion.yml": "",
    "agents/a.md": "A",
    "agents/b.json": "{}",
    "agents/b.md": "B",
    "skills/one/SKILL.md": skillText("same"),
    "skills/two/SKILL.md": skillText("same"),
    "SOUL.md": "x",
    "memory/MEMORY.md": "x",
  });
  matchLines(t, faults, [
    /^mullion.yml mullion.yaml has the same job/,
    /^agents\/a.md:1 .* mullion.yaml:2/,
    /^agents\/b.md:1 .* agents\/b.json:1/,
    /^skills\/two\/SKILL.md:2 .* skills\/one\/SKILL.md:2/,
    /^SOUL.md:1 .* mullion.yaml:6/,
    /^memory\/MEMORY.md:1 .* mullion.yaml:4/,
  ]);
});

t.test("nothing that looks meant for it is skipped in silence", async (t) => {
  const { warnings, faults } = await load(t, {
    "agents/README.md": "x",
    "agents/a.txt": "x",
    "agents/empty.md": "",
    "agents/team/b.md": "x",
    "skills/cite/SKILL.md": skillText("cite"),
    "skills/cite/LICENSE.txt": "x",
    "skills/cite/scripts/run.py": "x",
    "skills/loose.md": "x",
    "skills/saved/SKILL.md.txt": "x",
    "USER.md": " \n",
    "memory/monday.md": "x",
    "MEMORY.md": "x",
    "SOUL.md.txt": "x",
    "mullion.toml": "x",
    "mullion.db": "x",
  });
  t.same(faults, []);
  matchLines(t, warnings, [
    /^agents\/README.md Not loaded/,
    /^agents\/a.txt Not loaded/,
    /^agents\/empty.md This file is empty/,
    /^agents\/team Not loaded/,
    /^skills\/cite\/SKILL.md .* Not loaded: scripts\/run.py\.$/,
    /^skills Not loaded: loose.md, saved\/SKILL.md.txt\./,
    /^USER.md This file is empty/,
    /^memory\/monday.md Not loaded/,
    /^MEMORY.md .* memory\/MEMORY.md/,
    /^SOUL.md.txt Not loaded/,
    /^mullion.toml Not loaded/,
  ]);
});

t.test("links are followed, and a loop or a broken link is reported", async (t) => {
  const { definition, warnings, faults } = await load(t, {
    "shared/cite/SKILL.md": skillText("cite"),
    "shared/cite/up": { link: "../.." },
    "skills/cite": { link: "../shared/cite" },
    "skills/gone": { link: "nowhere" },
    "skills/self": { link: "." },
    "agents/gone.md": { link: "nowhere.md" },
    "SOUL.md": { link: "SOUL.md" },
  });
  t.same(Object.keys(definition.skills), ["cite"]);
  matchLines(t, warnings, [
    /^skills\/cite\/up Not read again/,
    /^skills\/gone .*broken link/,
    /^skills\/self Not read again/,
  ]);
  matchLines(t, faults, [/^agents\/gone.md .* link to something/, /^SOUL.md .* back to itself/]);
});

t.test("a pipe or an oversized file is a fault, not a hang", async (t) => {
  const dir = folderWith(t, { "USER.md": "x".repeat(11) });
  execFileSync("mkfifo", [join(dir, "SOUL.md")]);
  const { findings } = await loadFolder(dir, { limits: { ...DEFAULT_LIMITS, bodyBytes: 10 } });
  t.match(findings, [
    { severity: "fault", file: "SOUL.md", message: /not a regular file/ },
    { severity: "fault", file: "USER.md", message: /over 10 bytes/ },
  ]);
});

t.test("a folder that is missing, or holds no definition, is a fault", async (t) => {
  matchLines(t, (await load(t, { "notes.txt": "x" })).faults, [/mullion init/]);
  t.match((await loadFolder(join(folderWith(t), "nope"))).findings, [{ message: /does not exist/ }]);
});

t.test("any name is an agent's id", async (t) => {
  const { definition, faults } = await load(t, { "agents/__proto__.md": "A", "agents/constructor.md": "B" });
  t.same(faults, []);
  t.equal(JSON.stringify(definition), '{"agents":{"__proto__":{"prompt":"A"},"constructor":{"prompt":"B"}}}');
});

t.test("an agent file written for another tool loads", async (t) => {
  const { definition, warnings } = await load(t, {
    "agents/review.agent.md": "---\nname: Reviewer\ndescription: Reviews.\ntools: read, grep\n---\nReview.",
  });
  t.strictSame(definition.agents, {
    review: { description: "Reviews.", tools: ["read", "grep"], prompt: "Review." },
  });
  matchLines(t, warnings, [/:2 "name" is not used/]);
});

t.test("a prompt in both the front matter and the body is a fault", async (t) => {
  const { faults } = await load(t, { "agents/a.md": "---\nprompt: One.\n---\nTwo." });
  matchLines(t, faults, [/^agents\/a.md:4 The prompt is given both/]);
});
