// Fastify with no checks, log or store. It parses the request and returns the reply that Mullion once gave for
// that session: as an object for Fastify to serialise, or as bytes made ahead.
import { readFileSync } from "node:fs";
import Fastify from "fastify";

const [file = "", form] = process.argv.slice(2);
const given = JSON.parse(readFileSync(file, "utf8")) as [string, object][];
const replies = new Map(
  given.map(([session, reply]) => [session, form === "bytes" ? Buffer.from(JSON.stringify(reply)) : reply]),
);

const app = Fastify();
app.post<{ Body: { session: string } }>("/turns", (request, reply) => {
  void reply.code(201).type("application/json").send(replies.get(request.body.session));
});
console.log(await app.listen({ host: "127.0.0.1", port: 0 }));
