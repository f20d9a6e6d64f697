import { readFileSync } from "node:fs";
import t from "tap";
import { load, matchLines, skillText } from "../support/folder.js";
import { dataDir, needsData, readData } from "../support/needs.js";

t.test("every published skill loads, with its description and its whole body", needsData(), async (t) => {
  const index = readData("skills/index.json");
  const { definition, faults, warnings } = await load(t, { skills: { link: `${dataDir}skills` } });
  t.same(faults, []);
  t.equal(Object.keys(definition.skills).length, index.length);
  for (const { dir, frontmatter } of index) {
    const text = readFileSync(`${dataDir}skills/${dir}/SKILL.md`, "utf8").replaceAll("\r\n", "\n");
    const instructions = text.slice(text.indexOf("\n---\n") + 5).trim();
    const description = frontmatter.description.trim();
    t.strictSame(definition.skills[frontmatter.name ?? dir], { description, instructions }, dir);

    const plainKeys = ["name", "description", "license", "compatibility", "metadata"];
    const bends =
      frontmatter.name !== dir || Object.keys(frontmatter).some((key) => !plainKeys.includes(key));
    t.equal(
      warnings.some((line) => line.startsWith(`skills/${dir}/`)),
      bends,
      `${dir} warns only if it bends`,
    );
  }
});

t.test("what only bends the format loads with a warning", async (t) => {
  const { definition, warnings, faults } = await load(t, {
    "skills/a/skill.md": skillText("a"),
    "skills/b/SKILL.md": "# Plain notes\n\nNo front matter.",
    "skills/c/SKILL.md": "---\nName: My Skill\ndescription: 2024\nallowed-tools: Read\nversion: 2\n---\nC",
    "skills/d/SKILL.md": `---\nname: d\ndescription: ${"x".repeat(1025)}\n---\nD`,
  });
  t.same(faults, []);
  t.strictSame(definition.skills, {
    a: { description: "About a.", instructions: "Do it." },
    b: { description: "Plain notes", instructions: "# Plain notes\n\nNo front matter." },
    "My Skill": { description: "2024", instructions: "C" },
    d: { description: "x".repeat(1025), instructions: "D" },
  });
  matchLines(t, warnings, [
    /^skills\/a\/skill.md Other tools/,
    /^skills\/b\/SKILL.md:1 .* no "name"/,
    /^skills\/b\/SKILL.md:1 .* no "description"/,
    /^skills\/c\/SKILL.md:2 "Name" is read as "name"/,
    /^skills\/c\/SKILL.md:2 .* though its folder is "c"/,
    /^skills\/c\/SKILL.md:2 .* lower-case letters/,
    /^skills\/c\/SKILL.md:4 "allowed-tools" has no effect/,
    /^skills\/c\/SKILL.md:5 "version" is not in the Agent Skills format/,
    /^skills\/d\/SKILL.md:3 .* 1,024 characters/,
  ]);
});

t.test("a skill inside another's folder loads too", async (t) => {
  const { definition, findings } = await load(t, {
    "skills/a/SKILL.md": skillText("a"),
    "skills/a/b/SKILL.md": skillText("b"),
  });
  t.same(Object.keys(definition.skills), ["a", "b"]);
  t.same(findings, []);
});
