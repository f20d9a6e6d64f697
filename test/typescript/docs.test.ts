import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import t from "tap";
import { parse } from "yaml";
import { compile } from "../definition/compiling.js";

function firstExample(page, language) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  return text.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

t.test("the example of a definition is accepted without a warning", async (t) => {
  t.same((await compile(parse(firstExample("definitions.md", "yaml")))).warnings, []);
});

t.test("the TypeScript example prints its window", async (t) => {
  const index = new URL("../../src/index.ts", import.meta.url);
  const input = firstExample("typescript.md", "ts").replace('"mullion"', JSON.stringify(index));
  const output = execFileSync(process.execPath, ["--import", "tsx", "--input-type", "module"], {
    input,
    encoding: "utf8",
  });
  t.match(output, "You are helping Ada.\n\nThis chat is in a workspace.");
});
