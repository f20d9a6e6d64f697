import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import t from "tap";
import { needs } from "../support/needs.ts";
import { inRepository, run, scratchFolder, succeeds } from "../support/programs.ts";
import { callsTo } from "../support/service.ts";

t.setTimeout(1_200_000);

const ROOT = inRepository("");
const versionOf = (name) =>
  JSON.parse(readFileSync(inRepository(`node_modules/${name}/package.json`))).version;

// Older than Mullion's own, so that the user's schemas come from a second copy.
const USERS_ZOD = "zod@4.2.1";

const PROGRAM = `
import { createRuntime, defineAmbient } from "mullion";
import { z } from "zod";

const ambient = defineAmbient({
  scope: z.object({ name: z.string() }),
  sections: ({ scope }) => {
    // @ts-expect-error The scope's type is inferred.
    scope.missing;
    return [{ id: "identity", text: "You are helping " + scope.name.toUpperCase() + "." }];
  },
});
const runtime = await createRuntime({ ambient, agents: { assistant: { prompt: "Be brief." } } });
const turn = await runtime.turn({ agent: "assistant", scope: { name: "Ada" }, brief: "Hi" });
console.log(turn.system);
await runtime.turn({ scope: { name: 7 as never }, brief: "Hi" }).catch((error) => console.log(error.defect));
await runtime.close();
`;

/**
 * Compiling SQLite takes minutes, and an install from git does it twice. Its installer looks first in a folder
 * of prebuilt addons, so offer it the one that this checkout has.
 */
async function offerAddon(folder) {
  const { platform, arch, versions } = process;
  const name = `better-sqlite3-v${versionOf("better-sqlite3")}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  const cwd = inRepository("node_modules/better-sqlite3");
  await run("tar", ["-czf", join(folder, name), "build/Release/better_sqlite3.node"], { cwd });
  return { npm_config_better_sqlite3_local_prebuilds: folder, npm_config_prefer_offline: "true" };
}

async function checkInstall(t, folder, source) {
  const cwd = join(folder, "user");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  const packages = [source, USERS_ZOD, `@types/node@${versionOf("@types/node")}`];
  await run("npm", ["install", "--no-audit", "--no-fund", ...packages], {
    cwd,
    env: await offerAddon(folder),
  });

  writeFileSync(join(cwd, "main.ts"), PROGRAM);
  const tsc = [
    inRepository("node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "main.ts",
  ];
  await run(process.execPath, [...tsc, "--skipLibCheck"], { cwd });
  t.match(await run(process.execPath, ["main.js"], { cwd }), /You are helping ADA\.[^]*\nambient-invalid\n$/);

  const mullion = join(cwd, "node_modules/.bin/mullion");
  await run(mullion, ["init", "app"], { cwd });
  const server = spawn(mullion, ["serve", "app", "--port", "0", "--log-level", "error"], {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.teardown(() => server.kill("SIGKILL"));
  let url;
  for await (const line of createInterface(server.stdout))
    if ((url = /listening on (\S+)/.exec(line)?.[1])) break;

  const service = callsTo(url);
  await service.put("/apps/bare", {});
  t.equal((await service.post("/turns", { app: "bare", brief: "Hi" })).status, 201);
  const page = (path) => fetch(url + path).then((reply) => (reply.ok ? reply.text() : `${reply.status}`));
  t.match(await page("/docs"), "openTurn");
  const [script] = /\/studio\/assets\/[\w-]+\.js/.exec(await page("/studio"));
  t.match(await page(script), "createRoot");
  server.kill();
  t.same(await once(server, "exit"), [0, null]);
}

t.test("works when installed from npm pack", async (t) => {
  const folder = scratchFolder(t);
  // Other tests are using dist/, which `npm test` has just built.
  const packed = await run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], {
    cwd: ROOT,
  });
  await checkInstall(t, folder, join(folder, packed.trim()));
});

t.test(
  "works when installed from a git URL",
  needs(succeeds("git", "-C", ROOT, "ls-files", "--error-unmatch", "package.json"), "a git checkout"),
  async (t) => {
    // A repository of the files as they are now, committed or not.
    const folder = scratchFolder(t);
    const cwd = join(folder, "mullion");
    const files = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
      cwd: ROOT,
    });
    for (const file of files.split("\0"))
      if (file && existsSync(inRepository(file))) cpSync(inRepository(file), join(cwd, file));
    const git = (...args) =>
      run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });
    await git("init");
    await git("add", ".");
    await git("commit", "--no-gpg-sign", "--no-verify", "--message", "Today's files");
    await checkInstall(t, folder, `git+${pathToFileURL(cwd)}`);
  },
);
