import { startService } from "./service.js";

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const call = (id, name = "lookup", args = "{}") => ({ id, name, arguments: args });
export const calling = (...toolCalls) => ({ role: "assistant", content: "", toolCalls });
export const result = (toolCallId, content) => ({ role: "tool", content, toolCallId });

/** About so many tokens of text. */
export const words = (count, word = "word") => Array(count).fill(word).join(" ");

/** So many exchanges of a question and an answer. */
export const chat = (exchanges, size = 10) =>
  Array.from({ length: exchanges }, (_, n) => [
    user(`question ${n}`),
    assistant(`answer ${n} ${words(size)}`),
  ]).flat();

/** A budget whose limit is exactly so many tokens. */
export const limit = (tokens, more = {}) => ({ contextTokens: tokens + 100, outputTokens: 100, ...more });

export const NOW = "2026-03-02T09:00:00Z";

export const idsOf = ({ receipt }) => receipt.sections.map(({ id }) => id);
export const sectionOf = (turn, id) =>
  (turn.sections ?? turn.receipt.sections).find((section) => section.id === id);
export const codesOf = (list) => list.map(({ code }) => code);

/** A service with one app, and calls that answer the body or throw on a refusal. */
export async function startApp(t, definition = {}, options = {}) {
  const service = await startService(t, options);
  const ok = async (method, url, body, headers) => {
    const answer = await service.send(method, url, body, headers);
    if (answer.status >= 400) throw new Error(`${method} ${url}: ${answer.text}`);
    return answer.body;
  };
  await ok("PUT", "/apps/default", definition);
  const open = (request) => ok("POST", "/turns", { brief: "Hi", now: NOW, ...request });
  return {
    ...service,
    ok,
    open,
    dry: (request) => open({ ...request, dryRun: true }),
    refuse: async (request) => (await service.post("/turns", { brief: "Hi", ...request })).body,
    step: ({ id }, messages, more) => ok("POST", `/turns/${id}/steps`, { messages, ...more }),
    finish: ({ id }, messages, more) => ok("POST", `/turns/${id}/finish`, { messages, ...more }),
    read: ({ id }) => ok("GET", `/turns/${id}`),
    append: (session, messages, subject) =>
      ok("POST", `/apps/default/sessions/${session}/messages`, { messages, subject }),
    stored: async (session) => {
      const { items } = await ok("GET", `/apps/default/sessions/${session}/messages?limit=1000`);
      return items.map(({ seq: _seq, createdAt: _at, turn: _turn, ...message }) => message);
    },
  };
}
