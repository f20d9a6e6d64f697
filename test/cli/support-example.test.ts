import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import t from "tap";
import { Client } from "../../src/client/index.js";
import { serve } from "../support/command.js";
import { folderWith } from "../support/folder.js";
import { needs } from "../support/needs.js";
import { stubServer } from "../support/stub-server.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/support", import.meta.url));
const needsPython = needs(spawnSync("python3", ["--version"]).status === 0, "python3");

t.test("the support example", needsPython, async (t) => {
  const { url, stop } = await serve(t, [EXAMPLE], { cwd: folderWith(t) });
  const client = new Client({ url });
  const call = (env = {}) =>
    promisify(execFile)("python3", [`${EXAMPLE}/caller.py`], {
      env: { PATH: process.env.PATH, MULLION_URL: url, ...env },
    });

  await t.test("offers order tools only to a customer who is signed in", async (t) => {
    const turn = await client.turn({
      agent: "support",
      scope: { displayName: "Ada", plan: "free" },
      brief: "Hi",
    });
    t.same(
      turn.tools.map(({ name }) => name),
      ["hand_off", "read_skill", "read_result"],
    );
    t.match(turn.system, "They are not signed in.");
  });

  await t.test(
    "runs a tool loop with the stand-in, which sees views while the store keeps it all",
    async (t) => {
      t.match(
        (await call()).stdout,
        /It is on its way\. Last scan: Bristol depot, Tuesday\. Expected: Thursday\.\n$/,
      );
      const stored = await client.listMessages("default", "ada-web-chat").all();
      t.same(
        stored.map(({ role }) => role),
        ["user", "assistant", "tool", "assistant", "tool", "assistant"],
      );
      t.match(stored[2].content, '"warehouse": "LDS-2"');
    },
  );

  await t.test(
    "runs one with an endpoint, which is told of a bad call and never the private id",
    async (t) => {
      const toolCall = (id, name, text) => ({ id, type: "function", function: { name, arguments: text } });
      const calls = [toolCall("a", "read_skill", '{"name":"returns"}'), toolCall("b", "hand_off", "{broken")];
      const model = await stubServer(t, (_, count) => {
        const said = count === 1 ? { content: null, tool_calls: calls } : { content: "Within 60 days." };
        return {
          body: {
            choices: [{ message: { role: "assistant", refusal: null, ...said } }],
            usage: { prompt_tokens: 700 },
          },
        };
      });
      t.match(
        (await call({ OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "k" })).stdout,
        /Within 60 days\.\n$/,
      );
      t.match(model.seen[1], { url: "/v1/chat/completions", headers: { authorization: "Bearer k" } });
      t.match(JSON.parse(model.seen[1].body).messages.slice(-2), [
        { content: /30 days/ },
        { content: /JSONDecodeError/ },
      ]);
      t.notMatch(model.seen[1].body, /cus_8841|LDS-2/);
    },
  );

  t.match(await stop(), { stderr: /^$/ }, "it loads with no warnings");
});
