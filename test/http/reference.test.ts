import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { promisify } from "node:util";
import t from "tap";
import { startRuntime } from "../../src/runtime/runtime.js";
import { openStore } from "../../src/store/index.js";
import { sendReply } from "../gateway/replies.js";
import { exercised, operations } from "../support/contract.js";
import { startService } from "../support/service.js";
import { mockUpstream } from "../upstream/mock-upstream.js";

/** The text that each operation's copy button gives, by the operation's id. */
function examplesIn(page) {
  const found = page.matchAll(/class="operation" id="(\w+)".*?<pre[^>]*>(.*?)<\/pre>/gs);
  const plain = (html) =>
    html
      .replace(/<[^>]+>/g, "")
      .replaceAll("&quot;", '"')
      .replaceAll("&lt;", "<")
      .replaceAll("&amp;", "&");
  return new Map(Array.from(found, ([, id, html]) => [id, plain(html)]));
}

/** A proxy that serves the service under a path, holds each answer to the contract and keeps the refusals. */
async function proxyTo(t, service) {
  const refused = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = (await readText(request)) || undefined;
    const answer = await service
      .send(method, url.replace(/^\/behind/, ""), body, { ...headers, "x-forwarded-prefix": "/behind" })
      .catch((error) => ({ status: 500, text: error.message }));
    if (answer.status >= 300 || !url.startsWith("/behind/")) refused.push(`${method} ${url} ${answer.text}`);
    response.writeHead(answer.status).end(answer.text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/behind`, refused };
}

t.test("each example works alone and as copied, behind a proxy and with a key", async (t) => {
  const model = await mockUpstream(t, (response, call) => sendReply(response, call, { text: "Hi" }));
  const upstreams = { openai: model, anthropic: model, gemini: model };
  const runtime = startRuntime({ store: await openStore(), upstreams });
  t.teardown(() => runtime.store.close());
  const adminKey = "an-admin-key-for-this-test";
  const service = await startService(t, { adminKey, model, runtime });
  const { version } = (await service.put("/apps/default", {})).body;
  const { url, refused } = await proxyTo(t, service.withKey(undefined));

  const page = await (await fetch(`${url}/docs`)).text();
  t.match(page, "This server asks for a key");
  const run = (commands) =>
    promisify(execFile)("sh", ["-ec", commands], { env: { PATH: process.env.PATH, MULLION_KEY: adminKey } });
  for (const [id, commands] of examplesIn(page)) {
    // An app of its own shows that it leans on no other example.
    await run(commands.replaceAll("docs-example", `for-${id}`));
    t.strictSame(refused.splice(0), [], id);
  }
  t.strictSame(
    operations.map(({ operationId }) => operationId).filter((id) => !exercised.has(id)),
    [],
  );
  t.equal((await service.get("/apps/default")).body.version, version);
  t.strictSame((await service.get("/turns?app=default")).body.items, []);
});

t.test("names the address that the reader used, and no key where none is needed", async (t) => {
  const service = await startService(t, { auth: { mode: "none" } });
  const example = async (headers) => examplesIn((await service.get("/docs", headers)).text).get("listApps");
  t.equal(await example({ host: "localhost:9000" }), 'curl "http://localhost:9000/apps"');
  const forwarded = { "x-forwarded-proto": "https", "x-forwarded-host": "example.com, inner" };
  t.equal(await example(forwarded), 'curl "https://example.com/apps"');
  t.match(await example({ "x-forwarded-prefix": '/"$(date)<b>' }), /^curl "http:\/\/localhost:\w+\/apps"$/);
});
