import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface CountingProxy {
  readonly port: number;
  roundTrips(): number;
  close(): void;
}

// Answers are held back as a network would hold them. Otherwise the answer to the start of a pipeline could
// overtake its end, and one trip would count as two.
const DELAY_MS = 5;

/** A loopback proxy that counts a round trip each time a client speaks after it has been answered. */
export async function startCountingProxy(targetPort: number): Promise<CountingProxy> {
  const sockets: Socket[] = [];
  let roundTrips = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const target = connect({ host: "127.0.0.1", port: targetPort, noDelay: true });
    let answered = true;
    client.on("data", (chunk) => {
      if (answered) roundTrips++;
      answered = false;
      target.write(chunk);
    });
    target.on("data", (chunk) => {
      setTimeout(() => {
        answered = true;
        client.write(chunk);
      }, DELAY_MS);
    });
    const hangUp = () => [client, target].forEach((socket) => socket.destroy());
    for (const socket of [client, target]) sockets.push(socket.on("error", hangUp).on("close", hangUp));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    port: (proxy.address() as AddressInfo).port,
    roundTrips: () => roundTrips,
    close() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
