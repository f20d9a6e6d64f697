import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Client } from "../../src/client/index.js";
import { mullion, serve } from "../support/command.js";
import { folderWith } from "../support/folder.js";

const systemOf = async (url, request = {}) =>
  (await new Client({ url }).turn({ agent: "a", brief: "Hi", ...request })).system;

t.test("--watch follows edits and keeps the last good version through a broken one", async (t) => {
  const cwd = folderWith(t, { "agents/a.md": "First." });
  const { url, printed, stop } = await serve(t, [".", "--watch"], { cwd });
  t.match(await systemOf(url), /^First\./);

  writeFileSync(join(cwd, "agents/a.md"), "---\ntools: [missing]\n---\nBroken.");
  await printed("stderr", /agents\/a.md:2: error: [^]*Still serving the last good version/);
  t.match(await systemOf(url), /^First\./);

  writeFileSync(join(cwd, "agents/a.md"), "Second.");
  await printed("stdout", /Loaded[^]*Loaded/);
  t.match(await systemOf(url), /^Second\./);
  t.match(await stop(), { code: 0 });
});

t.test("--watch follows links, past their loops, and sees new folders and replaced files", async (t) => {
  const cwd = folderWith(t, {
    "shared/prompt.md": "First.",
    "app/agents/a.md": { link: "../../shared/prompt.md" },
    "app/skills/self": { link: "." },
    "app/skills/up": { link: ".." },
  });
  const { url, printed } = await serve(t, ["app", "--watch"], { cwd });
  writeFileSync(join(cwd, "shared/.saving"), "Second.");
  renameSync(join(cwd, "shared/.saving"), join(cwd, "shared/prompt.md"));
  await printed("stdout", /(Loaded[^]*){2}/);

  mkdirSync(join(cwd, "app/memory"));
  await printed("stdout", /(Loaded[^]*){3}/);
  writeFileSync(join(cwd, "app/memory/MEMORY.md"), "Remember this.");
  await printed("stdout", /(Loaded[^]*){4}/);
  t.match(await systemOf(url), /^Second\.[^]*Remember this/);
});

t.test("a folder with a fault is not served", async (t) => {
  const cwd = folderWith(t, { "mullion.yaml": "agent: {}" });
  t.match(await mullion(["serve", ".", "--port", "0"], { cwd }), {
    code: 1,
    stdout: /^$/,
    stderr: /^mullion.yaml:1: error: /,
  });
});

t.test("a config module is served with its code, beside the folder's files, and is watched", async (t) => {
  const cwd = folderWith(t, {
    "mullion.config.ts": `
      import { defineAmbient } from "mullion";
      import { z } from "zod";
      import { verb } from "./lib/words.js";
      const scope = z.object({ name: z.string() });
      export default {
        ambient: defineAmbient({ scope, sections: ({ scope }) => [{ id: "who", text: verb + scope.name }] }),
      };`,
    "lib/words.ts": 'export const verb: string = "Helping ";',
    "agents/a.md": "Prompt.",
  });
  const { url, printed } = await serve(t, [".", "--watch", "--app", "shop"], { cwd });
  const request = { app: "shop", scope: { name: "Ada" } };
  t.match(await systemOf(url, request), /^Prompt\.[^]*Helping Ada/);

  writeFileSync(join(cwd, "lib/words.ts"), 'export const verb = "Serving ";');
  await printed("stdout", /Loaded[^]*Loaded/);
  t.match(await systemOf(url, request), /Serving Ada/);
  t.match(await mullion(["push", "--url", url], { cwd }), {
    code: 1,
    stderr: /mullion.config.ts: error: This is code/,
  });
});
