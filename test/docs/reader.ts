import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { loadFolder } from "../../src/definition/folder/index.js";
import { mullion, serve } from "../support/command.js";
import { folderWith } from "../support/folder.js";
import { startService } from "../support/service.js";
import { isExempt } from "./exemptions.js";
import { ROOT } from "./pages.js";
import { commandsOf, readCurl } from "./shell.js";
import { isShortened } from "./shown.js";

const HTTP = /^(\w+) (\/\S*)\n(.*?)(?:^HTTP\/1\.1 (\d+)\n(.*))?(?![^])/ms;
const { definition: SUPPORT } = await loadFolder(join(ROOT, "examples/support"));
const SCOPE = { displayName: "Ada", plan: "plus" };

/**
 * Follows one page as a reader would after `npm start` and a first turn, with a service and a working directory
 * of its own. Answers a function for each language of code block.
 */
export async function startReader(t, page) {
  const cwd = folderWith(t, { examples: { link: join(ROOT, "examples") } });
  const service = await startService(t, page === "docs/storage.md" ? { db: join(cwd, "mullion.db") } : {});
  const url = await service.listen();
  let turnId;
  let answer;

  async function send({ method, path, body, headers = {} }, status?) {
    const reply = await service.send(method, path.replace("{id}", turnId), body, headers);
    t.ok(status ? reply.status === status : reply.status < 300, `${method} ${path}`, { answer: reply.text });
    if (path === "/turns") turnId = reply.body.id ?? turnId;
    answer = reply.body;
  }

  const showsAnswer = (shown) =>
    t.ok(isShortened(shown, answer), "the answer is as shown", { shown, answer });

  async function compiles(definition) {
    await send({ method: "PUT", path: "/apps/example", body: definition });
    t.same(answer.warnings, []);
  }

  /** Answers what the command prints. */
  async function run(words) {
    const line = words.join(" ");
    if (isExempt(page, line)) return;
    if (words[0] === "curl") return send(readCurl(words));
    if (words[0] !== "mullion" || line.includes("://")) throw new Error(`Neither run nor exempt: ${line}`);
    if (words[1] === "serve" || words[1] === "demo") {
      const server = await serve(t, words.slice(2), { cwd, command: words[1] });
      t.equal((await server.stop()).code, 0, line);
      return;
    }
    const { code, stdout, stderr } = await mullion(words.slice(1), { cwd, env: { MULLION_URL: url } });
    t.equal(code, 0, line, { stderr });
    return stdout;
  }

  async function json({ code, followsBlock }) {
    const value = parse(code.replace(/^\/\/.*/gm, ""));
    if (followsBlock) return showsAnswer(value);
    if (value.providerMessages)
      return send({ method: "POST", path: "/turns/{id}/steps", body: { afterStep: 0, ...value } });
    await compiles(value);
  }

  await send({ method: "PUT", path: "/apps/default", body: SUPPORT });
  const first = { agent: "support", scope: SCOPE, brief: "Hello" };
  await send({ method: "POST", path: "/turns", body: first });

  return {
    json,
    jsonc: json,
    yaml: ({ code }) => compiles(parse(code)),

    async http({ code }) {
      const [, method, path, body, status, shown] = HTTP.exec(code);
      await send({ method, path, body: body.trim() || undefined }, status && Number(status));
      if (shown?.trim()) showsAnswer(JSON.parse(shown));
    },

    async sh({ code }) {
      for (const words of commandsOf(code)) await run(words);
    },

    /** A command and its output, but for the figures that move with the clock. */
    async console({ code }) {
      const [, command, shown] = /^\$ (.*?)\n(.*)/s.exec(code);
      const steady = (text) => text.replace(/^(sys\.time|Input: \d+).*/gm, "").trim();
      t.equal(steady(await run(commandsOf(command)[0])), steady(shown));
    },

    /** An agent of the support example. */
    async markdown({ code }) {
      const { definition, findings } = await loadFolder(folderWith(t, { "agents/shown.md": code }));
      t.same(findings, []);
      await compiles({ ...SUPPORT, agents: { ...SUPPORT.agents, ...definition.agents } });
    },

    /** The one quoted text is that of `sys.rules`. */
    async text({ code }) {
      await send({ method: "POST", path: "/turns", body: { scope: SCOPE, brief: "Hello", dryRun: true } });
      t.equal(code.trim(), answer.sections.find(({ id }) => id === "sys.rules").text);
    },

    async ts({ code }) {
      const source = code
        .replace('"mullion"', JSON.stringify(import.meta.resolve("../../src/index.ts")))
        .replaceAll("http://127.0.0.1:4141", url);
      if (/https?:\/\//.test(source.replaceAll(url, ""))) throw new Error("It names another server.");
      const args = ["--import", "tsx", "--input-type", "module", "--eval", source];
      await t.resolves(promisify(execFile)(process.execPath, args, { cwd: ROOT, env: {} }), "it runs");
    },
  };
}
