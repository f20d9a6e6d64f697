import { existsSync } from "node:fs";
import t from "tap";
import { createKey } from "../../src/runtime/apps/keys.js";
import { needs } from "../support/needs.js";
import { inRepository, run } from "../support/programs.js";
import { sendReply } from "./replies.js";
import { startGateway, UPSTREAM_KEY, USAGE, WEATHER } from "./set-up.js";

const SDKS = inRepository("test/gateway/sdks/");
const PYTHON = inRepository(".cache/python/bin/python");
const adminKey = "an-admin-key-for-the-clients-0123456789";
const NO_TRACING = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
};

async function checkClients(t, count, program, args) {
  const model = (response, call) =>
    sendReply(
      response,
      call,
      call.json.includes("Snow in Oslo") ? { text: "Bring a coat." } : { calls: [WEATHER] },
    );
  const { base, service, runtime, calls, read, said } = await startGateway(t, model, { adminKey });
  const { key: secret } = await createKey(runtime.store.keys, { app: "trips", role: "run" }, 0);
  const answers = JSON.parse(await run(program, [...args, base, secret], { env: NO_TRACING }));

  t.equal(Object.keys(answers).length, count);
  for (const [name, answer] of Object.entries(answers)) {
    await t.test(name, async (t) => {
      t.equal(answer, "Bring a coat.");
      const session = encodeURIComponent(name);
      const { items } = (await service.get(`/turns?app=trips&session=${session}`)).body;
      t.has(items, [{ steps: 1, finished: true, calls: 2 }]);
      t.equal(items.length, 1);
      t.has(
        (await read(items[0].id)).modelCalls,
        [0, 1].map((step) => ({ step, ending: "complete", usage: USAGE })),
      );
      t.match(await said(session), ["Weather in Oslo?", "", "Snow in Oslo", "Bring a coat."]);
    });
  }
  for (const { json, headers, url } of calls) {
    t.match(json, /You are a guide\..*Be brief\./);
    t.match(JSON.stringify(headers), UPSTREAM_KEY);
    t.notMatch(JSON.stringify([headers, url]), secret);
  }
}

t.test(
  "serves a tool loop to each SDK and framework",
  needs(existsSync(`${SDKS}node_modules`), "scripts/fetch-client-tools.sh"),
  (t) => checkClients(t, 10, process.execPath, [`${SDKS}clients.js`]),
);

t.test("serves a tool loop to Python", needs(existsSync(PYTHON), "scripts/fetch-client-tools.sh"), (t) =>
  checkClients(t, 1, PYTHON, [`${SDKS}client.py`]),
);
