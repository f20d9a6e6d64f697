import { copyFileSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { needs } from "../support/needs.ts";
import { inRepository, run, scratchFolder, succeeds } from "../support/programs.ts";
import { startService } from "../support/service.ts";

const DOCUMENT = inRepository("openapi.yaml");
const JAR = inRepository(".cache/openapi-generator-cli.jar");
const PYTHON = inRepository(".cache/python/bin/python");
const KEY = "a-key-for-the-generated-clients-0123456789";

const hasTools = existsSync(JAR) && existsSync(PYTHON) && succeeds("java", "-version");
const needsTools = () => needs(hasTools, "Java, and scripts/fetch-client-tools.sh");

const generate = (language, folder, ...flags) =>
  run("java", ["-jar", JAR, "generate", "-i", DOCUMENT, "-g", language, "-o", folder, ...flags]);

/** Each example does the same and prints the same. */
async function checkLoop(t, program, args, { env, cwd } = {}) {
  const service = await startService(t, { adminKey: KEY });
  const printed = await run(program, args, {
    cwd,
    env: { ...env, MULLION_URL: await service.listen(), MULLION_KEY: KEY },
  });

  const { items } = (await service.get("/turns")).body;
  t.equal(items.length, 1, "the refused turn is not recorded");
  const { receipt } = (await service.get(`/turns/${items[0].id}`)).body;
  t.same(printed.trimEnd().split("\n"), [
    "tool: forecast",
    "result: Snow",
    "stored: 4",
    "section: The user is in Tromsø.",
    `tokens: ${receipt.inputTokens}`,
    "refused: ambient-invalid /scope/city",
  ]);
  const session = (await service.get("/apps/weather/sessions/chat/messages")).body;
  t.same(
    session.items.map(({ role }) => role),
    ["user", "assistant", "tool", "assistant"],
  );
}

t.test("the document is valid OpenAPI", needsTools(), async (t) => {
  t.match(await run(PYTHON, ["-m", "openapi_spec_validator", DOCUMENT]), /OK/);
});

t.test("a generated Python client runs a tool loop", needsTools(), async (t) => {
  const folder = scratchFolder(t);
  await generate("python", folder, "--package-name", "mullion_client");
  await checkLoop(t, PYTHON, [inRepository("examples/clients/loop.py")], {
    env: { PYTHONPATH: folder, PYTHONUTF8: "1" },
  });
});

t.test(
  "a generated Go client runs a tool loop",
  { ...needsTools(), ...needs(succeeds("go", "version"), "Go") },
  async (t) => {
    const cwd = scratchFolder(t);
    const settings = "packageName=mullion,withGoMod=false,disallowAdditionalPropertiesIfNotPresent=false";
    await generate("go", cwd, "-p", settings);
    await run("go", ["mod", "init", "mullion"], { cwd });
    // A union's code imports a validator.
    await run("go", ["get", "."], { cwd });
    await checkLoop(t, "go", ["run", inRepository("examples/clients/loop.go")], {
      cwd,
      env: { CGO_ENABLED: "0" },
    });
  },
);

t.test("a generated TypeScript client runs a tool loop", async (t) => {
  const cwd = scratchFolder(t);
  symlinkSync(inRepository("node_modules"), join(cwd, "node_modules"), "junction");
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  copyFileSync(inRepository("examples/clients/loop.ts"), join(cwd, "loop.ts"));
  const node = (...args) => run(process.execPath, args, { cwd });
  await node("node_modules/openapi-typescript/bin/cli.js", DOCUMENT, "-o", "mullion-api.ts");
  await node(
    ..."node_modules/typescript/bin/tsc loop.ts --strict --module nodenext --types node --skipLibCheck".split(
      " ",
    ),
  );
  await checkLoop(t, process.execPath, [join(cwd, "loop.js")]);
});
