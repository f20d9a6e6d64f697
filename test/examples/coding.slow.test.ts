import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import t from "tap";
import { runTool } from "../../examples/coding/files.js";
import { serve } from "../support/command.js";
import { folderWith } from "../support/folder.js";
import { inRepository } from "../support/programs.js";
import { faultsIn } from "../support/provider-rules.js";
import { mockUpstream, sendJson } from "../upstream/mock-upstream.js";

const cwd = inRepository("examples/coding");
const node = (args, env) =>
  promisify(execFile)(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });

const MODULES = Array.from({ length: 14 }, (_, n) => `module${n}.js`);
const sourceOf = (name) =>
  Array.from(
    { length: 200 },
    (_, n) => `export const limit${n} = ${n === 100 ? `"${name} secret"` : n};`,
  ).join("\n");
const SUMMARY = "The modules were read, and the secret was saved.";

const lastResult = ({ messages }) => messages.at(-1).content.at(-1).content;
const using = (name, input = {}) => ({ type: "tool_use", name, input });
const saying = (text) => ({ type: "text", text });

/** Claude's part. Each `yield` is a reply, and gives back the request that follows it. */
function* claude(seen) {
  seen.skill = lastResult(yield using("read_skill", { name: "safe-edits" }));
  let request = yield using("list_files");
  for (const path of lastResult(request).split("\n")) request = yield using("read_file", { path });

  const results = request.messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result");
  seen.stub = results[2].content;
  const [, handle] = /handle=([\w-]+)/.exec(seen.stub);
  const found = lastResult(yield using("read_result", { handle, query: "secret" }));
  yield using("write_file", { path: "notes/secret.txt", text: /"(.*)"/.exec(found)[1] });
  yield saying("Saved.");
  for (;;) yield saying("It sets limits. ".repeat(700));
}

t.test("the coding agent folds, reads back and summarises", async (t) => {
  const seen = {};
  const replies = claude(seen);
  const upstream = await mockUpstream(t, (response, { body }, n) => {
    const block = body.tools ? replies.next(body).value : saying(SUMMARY);
    const content = [block.type === "text" ? block : { ...block, id: `toolu_${n}` }];
    sendJson(response, { type: "message", role: "assistant", content, stop_reason: "end_turn" });
  });
  const scratch = folderWith(t, Object.fromEntries(MODULES.map((name) => [name, sourceOf(name)])));
  const flags = [cwd, "--db", join(folderWith(t), "mullion.db"), "--upstream", `anthropic=${upstream.url}`];
  const { url } = await serve(t, flags);
  const env = { MULLION_URL: url, ANTHROPIC_BASE_URL: upstream.url, ANTHROPIC_API_KEY: "dummy" };
  const work = async (...tasks) =>
    (await node(["--import", "tsx", "main.ts", scratch, ...tasks], env)).stdout;

  t.match(await work("Find the secret of module0.js"), /Saved\.\n\(\d+ tokens in, [1-9]\d* calls folded/);
  t.match(seen, { skill: "replaces the whole file", stub: /^\[folded/ });
  t.equal(readFileSync(join(scratch, "notes/secret.txt"), "utf8"), "module0.js secret");

  // The summary is written in the background, so the agent works on until it is in use.
  let output = "";
  for (let runs = 0; runs < 10 && !/[1-9]\d* messages summarised/.test(output); runs++) {
    output = await work(...MODULES.slice(0, 6).map((name) => `Explain ${name}`));
  }
  t.match(upstream.calls.findLast(({ body }) => body.tools).json, SUMMARY);
  t.strictSame(
    upstream.calls.flatMap(({ body }) => faultsIn("anthropic", body)),
    [],
  );
});

t.test("its tools stay inside the folder", async (t) => {
  const parent = folderWith(t, { "private.txt": "private", "project/out": { link: ".." } });
  const root = join(parent, "project");
  for (const path of ["../private.txt", join(parent, "private.txt"), "out/private.txt"]) {
    const refused = { isError: true, content: "outside the project" };
    t.match(runTool(root, "read_file", { path }), refused);
    t.match(runTool(root, "write_file", { path, text: "" }), refused);
  }
  t.match(runTool(root, "write_file", { path: "a.txt" }), { isError: true, content: "text" });
  t.strictSame(runTool(root, "list_files", {}), { content: "" });
});

t.test("it type-checks", async (t) => {
  await t.resolves(node([inRepository("node_modules/typescript/bin/tsc"), "-p", "."]));
});
