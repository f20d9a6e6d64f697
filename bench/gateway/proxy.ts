// A proxy on undici that reads nothing and records nothing.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { request } from "undici";

const server = createServer(async (incoming, outgoing) => {
  const sent = { method: "POST", body: await buffer(incoming) } as const;
  const { statusCode, headers, body } = await request(`${process.argv[2]}${incoming.url}`, sent);
  outgoing.writeHead(statusCode, { "content-type": headers["content-type"] });
  await pipeline(body, outgoing).catch(() => {});
});
server.listen(0, "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
