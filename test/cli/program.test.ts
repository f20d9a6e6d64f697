import { readFileSync } from "node:fs";
import t from "tap";
import { dropUnsetVariables } from "../../src/cli/options.js";
import { buildProgram } from "../../src/cli/program.js";
import { oneLine, printable, table } from "../../src/cli/terminal.js";
import { mullion } from "../support/command.js";

const withAll = (command) => [command, ...command.commands.flatMap(withAll)];

t.test("every flag has its variable", async (t) => {
  for (const command of buildProgram().commands.flatMap(withAll)) {
    const wanted = command.options.map(
      ({ long }) => `MULLION_${long.slice(2).replaceAll("-", "_").toUpperCase()}`,
    );
    t.same(
      command.options.map(({ envVar }) => envVar),
      wanted,
      command.name(),
    );
  }
});

t.test("a variable that is empty, or says no to a switch, is not set", async (t) => {
  const env = {
    MULLION_WATCH: "false",
    MULLION_JSON: "0",
    MULLION_APP: "",
    MULLION_PORT: "0",
    MULLION_STRICT: "1",
  };
  dropUnsetVariables(buildProgram(), env);
  t.strictSame(env, { MULLION_PORT: "0", MULLION_STRICT: "1" });
});

t.test("--version prints the package's", async (t) => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  t.same(await mullion(["--version"]), { code: 0, stdout: `${version}\n`, stderr: "" });
});

t.test("a mistake in the command line exits with 2 and suggests the fix", async (t) => {
  t.match(await mullion(["check", "--jsno"]), { code: 2, stderr: /Did you mean --json/ });
});

t.test("text is shown to a terminal, never obeyed", async (t) => {
  t.equal(printable("a\x1b[2J\x9b\r\x07\u202e\n\té"), "a\\u001b[2J\\u009b\\u000d\\u0007\\u202e\n\té");
  t.equal(oneLine("a\nerror: forged"), "a\\nerror: forged");
  t.equal(
    table(
      [
        ["a\n", "1"],
        ["b", "100"],
      ],
      [1],
    ),
    "a\\n    1\nb    100",
  );
  const text = "\x7f\x9b\u2028\x1b";
  t.equal(JSON.parse(printable(JSON.stringify(text))), text);
});
