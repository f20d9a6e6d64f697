import { copyFileSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import t from "tap";
import { needs } from "../support/needs.ts";
import { inRepository, run, scratchFolder, succeeds } from "../support/programs.ts";
import { startService } from "../support/service.ts";

const DOCUMENT = inRepository("openapi.yaml");
const JAR = inRepository(".cache/openapi-generator.jar");
const DEBIAN_GO = "/usr/share/gocode";
const KEY = "a-key-for-the-generated-clients-0123456789";

const hasGenerator = existsSync(JAR) && succeeds("java", "-version");
const python = ["python3", "/usr/bin/python3"].find((program) =>
  succeeds(program, "-c", "import certifi, dateutil, six, urllib3; urllib3.HTTPResponse.getheaders"),
);
const hasGo = succeeds("go", "version") && existsSync(`${DEBIAN_GO}/src/golang.org/x/oauth2`);
const needsGenerator = (present, what) =>
  needs(hasGenerator && present, `Java, scripts/fetch-generator.sh, and ${what}`);

const generate = (language, folder, name) =>
  run("java", [
    "-jar",
    JAR,
    "generate",
    "-i",
    DOCUMENT,
    "-g",
    language,
    "-o",
    folder,
    "--package-name",
    name,
  ]);

/** Each example does the same and prints the same. */
async function checkLoop(t, program, args, env = {}) {
  const service = await startService(t, { adminKey: KEY });
  const printed = await run(program, args, {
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

t.test(
  "the document is valid OpenAPI",
  needs(succeeds("openapi-spec-validator", "--help"), "openapi-spec-validator"),
  async (t) => t.match(await run("openapi-spec-validator", [DOCUMENT]), /OK/),
);

t.test(
  "a generated Python client runs a tool loop",
  needsGenerator(python, "Python with certifi, dateutil, six and urllib3"),
  async (t) => {
    const folder = scratchFolder(t);
    await generate("python", folder, "mullion_client");
    await checkLoop(t, python, [inRepository("examples/clients/loop.py")], {
      PYTHONPATH: folder,
      PYTHONUTF8: "1",
    });
  },
);

t.test(
  "a generated Go client runs a tool loop",
  needsGenerator(hasGo, "Go with golang-golang-x-oauth2-dev"),
  async (t) => {
    const folder = scratchFolder(t);
    await generate("go-experimental", join(folder, "src/mullion"), "mullion");
    await checkLoop(t, "go", ["run", inRepository("examples/clients/loop.go")], {
      GO111MODULE: "off",
      GOPATH: folder + delimiter + DEBIAN_GO,
      GOCACHE: inRepository(".cache/go"),
      CGO_ENABLED: "0",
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
