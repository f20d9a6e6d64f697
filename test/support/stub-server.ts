import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** An HTTP server on loopback that notes each request. `answer` gives `{ status, headers, body }`, or nothing. */
export async function stubServer(t, answer) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const call = { method, url, headers, body: await text(request) };
    const reply = answer(call, seen.push(call), response);
    if (!reply) return;
    const { status = 200, body = {} } = reply;
    response.writeHead(status, reply.headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  t.teardown(close);
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close };
}
