import Fastify, { type FastifyRequest } from "fastify";
import { createRuntime, Defect } from "mullion";
import OpenAI from "openai";
import { z } from "zod";
import { chatsOf } from "./chats.js";
import definition from "./mullion.config.js";

const openai = new OpenAI();
const runtime = await createRuntime({
  ...definition,
  app: "chat",
  db: process.env.CHAT_DB ?? "chat.db",
  upstreams: { openai: { url: openai.baseURL, key: process.env.OPENAI_API_KEY } },
});

// In place of your own sign-in.
const User = z.object({ "x-user": z.string().regex(/^\w+$/) });
const chats = ({ headers }: FastifyRequest) => chatsOf(User.parse(headers)["x-user"], runtime, openai);

const Text = z.object({ text: z.string() });
const Fork = z.object({ chat: z.string(), throughSeq: z.int().optional() });
const chat = ({ params }: FastifyRequest) => z.object({ chat: z.string() }).parse(params).chat;
const seq = ({ params }: FastifyRequest) =>
  z.object({ seq: z.coerce.number().int().min(1) }).parse(params).seq;
const cursor = ({ query }: FastifyRequest) => z.object({ cursor: z.string().optional() }).parse(query).cursor;

const app = Fastify();
app.get("/chats", (r) => chats(r).list(cursor(r)));
app.get("/search", (r) => chats(r).search(z.object({ q: z.string() }).parse(r.query).q));
app.get("/chats/:chat/messages", (r) => chats(r).messages(chat(r), cursor(r)));
app.post("/chats/:chat/messages", (r) => chats(r).say(chat(r), Text.parse(r.body).text));
app.put("/chats/:chat/messages/:seq", (r) => chats(r).redo(chat(r), seq(r), Text.parse(r.body).text));
app.post("/chats/:chat/messages/:seq/regenerate", (r) => chats(r).redo(chat(r), seq(r)));
app.put("/chats/:chat/title", (r) => chats(r).rename(chat(r), Text.parse(r.body).text));
app.delete("/chats/:chat", (r) => chats(r).remove(chat(r)));
app.post("/chats/:chat/forks", (r) => {
  const fork = Fork.parse(r.body);
  return chats(r).fork(chat(r), fork.chat, fork.throughSeq);
});

const STATUSES: Record<string, number> = { "request-invalid": 400, "not-found": 404, conflict: 409 };
app.setErrorHandler((error, _request, reply) => {
  if (error instanceof z.ZodError) return reply.code(400).send({ error: z.prettifyError(error) });
  if (error instanceof Defect) return reply.code(STATUSES[error.defect] ?? 500).send({ error: error.detail });
  // The provider's own message may quote a part of the key.
  if (error instanceof OpenAI.APIError) return reply.code(502).send({ error: "The model did not answer." });
  throw error;
});

console.log(await app.listen({ host: "127.0.0.1", port: Number(process.env.PORT ?? 3000) }));
