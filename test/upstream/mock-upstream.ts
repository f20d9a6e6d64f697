import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A host on loopback. `answer(response, call)` answers each call; `calls` keeps what they sent. */
export async function mockUpstream(t, answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const json = await text(request);
    const closed = new Promise((resolve) => response.once("close", resolve));
    const call = { url: request.url, headers: request.headers, json, body: JSON.parse(json), closed };
    calls.push(call);
    await answer(response, call, calls.length - 1);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}

export function sendJson(response, value, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
}
