// Sends the same requests to another commit and to the working tree, and lists the answers that differ.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { buildCommit, builtIn, ROOT, WORKING_TREE } from "./build.js";
import { type Answers, record } from "./caller.js";
import { DATA } from "./data.js";
import { type Difference, differencesBetween, report } from "./differences.js";
import { SCENARIOS } from "./scenarios/index.js";
import { withServer } from "./server.js";

const KEPT = join(ROOT, ".cache/compare/answers");

const command = new Command("npm run compare --")
  .description("list the answers in which the working tree differs from a commit; exit with 1 if any does")
  .argument("[commit]", "the commit to build and compare with")
  .option("--built <folder>", "a checkout that is already built, in place of a commit")
  .option("--only <scenarios...>", `some of: ${Object.keys(SCENARIOS).join(", ")}`)
  .option("--ignore <pattern>", "leave out the differences whose path in the answer matches")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const [commit] = command.args;
const { built, only, ignore } = command.opts<{ built?: string; only?: string[]; ignore?: string }>();

const unknown = only?.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown) command.error(`There is no scenario "${unknown}". --help lists them.`);
if (!commit === !built) command.error("Give a commit, or --built with a folder.");
if (!existsSync(DATA)) command.error(`The real conversations, tools and skills are missing: ${DATA}`);

function keep(name: string, answers: Answers): void {
  writeFileSync(join(KEPT, `${name}.json`), JSON.stringify(Object.fromEntries(answers), null, 1));
}

async function compare(other: readonly string[]): Promise<boolean> {
  rmSync(KEPT, { recursive: true, force: true });
  mkdirSync(KEPT, { recursive: true });
  const isIgnored = ({ path }: Difference) => ignore !== undefined && new RegExp(ignore).test(path);
  let same = true;
  await withServer(other, (otherUrl) =>
    withServer(WORKING_TREE, async (ownUrl) => {
      for (const [name, scenario] of Object.entries(SCENARIOS)) {
        if (only && !only.includes(name)) continue;
        const [before, after] = [await record(otherUrl, scenario), await record(ownUrl, scenario)];
        const differences = differencesBetween(before, after).filter((found) => !isIgnored(found));
        console.log(report(name, before, differences));
        same &&= differences.length === 0;
        keep(`${name}.before`, before);
        keep(`${name}.after`, after);
      }
    }),
  );
  console.log(`${same ? "No answer differs." : "Some answers differ."} They are all in ${KEPT}.`);
  return same;
}

try {
  process.exitCode = (await compare(commit ? buildCommit(commit) : builtIn(built ?? ""))) ? 0 : 1;
} catch (error) {
  command.error(error instanceof Error ? error.message : String(error));
}
