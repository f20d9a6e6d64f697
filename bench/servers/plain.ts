// The service that one would write first. It reads a session newest first until the window is full, counts all
// that it sends, and stores each reply in a commit of its own. Durability and logging are as Mullion's.
import { randomUUID } from "node:crypto";
import Sqlite from "better-sqlite3";
import Fastify from "fastify";
import pino from "pino";
import { z } from "zod";
import { countMessage, countText } from "../trimmers/count.js";
import { takeNewest } from "../trimmers/loop.js";
import { type ChatMessage, textsOf } from "../workload/chat.js";
import { corpus } from "../workload/corpus.js";

const db = new Sqlite(process.argv[2]);
db.exec(`
  pragma journal_mode = wal;
  pragma synchronous = full;
  create table messages (seq integer primary key, session text not null, json text not null);
  create index messages_by_session on messages (session, seq);
  create table turns (id text primary key, reply text not null);
`);
const addMessage = db.prepare("insert into messages (session, json) values (?, ?)");
const addTurn = db.prepare("insert into turns values (?, ?)");
const readNewest = db.prepare("select json from messages where session = ? order by seq desc").pluck();

function* newestFirst(session: string): Iterable<ChatMessage> {
  for (const json of readNewest.iterate(session)) yield JSON.parse(json as string) as ChatMessage;
}

const TurnRequest = z.object({
  session: z.string(),
  brief: z.string(),
  scope: z.object({ displayName: z.string(), plan: z.string() }),
  budget: z.object({ contextTokens: z.int(), outputTokens: z.int() }),
  format: z.string().optional(),
  model: z.string().optional(),
});

function windowFor({ session, brief, scope, budget, format, model }: z.infer<typeof TurnRequest>): object {
  const instructions = `${corpus.instructions}\n\nYou are helping ${scope.displayName}, a ${scope.plan} member.`;
  const system: ChatMessage = { role: "system", content: instructions };
  const user: ChatMessage = { role: "user", content: brief };
  const fixed = countMessage(system, countText) + countMessage(user, countText);
  const past = takeNewest(
    newestFirst(session),
    budget.contextTokens - budget.outputTokens - fixed,
    countText,
  );
  if (format) return { request: { model, messages: [system, ...past, user] } };
  const transcript = past.map((message) => `${message.role}: ${textsOf(message).join(" ")}`);
  return { system: [instructions, ...transcript].join("\n\n"), brief };
}

const log = pino({ base: undefined }, pino.destination({ dest: 2, sync: false, minLength: 8_192 }));
const app = Fastify();

app.post("/turns", (request, reply) => {
  const id = randomUUID();
  const json = JSON.stringify({ id, ...windowFor(TurnRequest.parse(request.body)) });
  addTurn.run(id, json);
  log.info({ reqId: request.id, method: "POST", route: "/turns", status: 201, turn: id }, "request");
  void reply.code(201).type("application/json").send(json);
});

app.post<{ Params: { session: string }; Body: { providerMessages: { messages: ChatMessage[] } } }>(
  "/apps/:app/sessions/:session/messages",
  async ({ params, body }) => {
    const { messages } = body.providerMessages;
    db.transaction(() =>
      messages.forEach((message) => addMessage.run(params.session, JSON.stringify(message))),
    )();
    return {};
  },
);

console.log(await app.listen({ host: "127.0.0.1", port: 0 }));
