import { startRuntime } from "../../src/runtime/runtime.js";
import { openStore } from "../../src/store/index.js";
import { startService } from "../support/service.js";
import { mockUpstream } from "../upstream/mock-upstream.js";
import { sendReply } from "./replies.js";

export const UPSTREAM_KEY = "sk-the-operators-upstream-key";
export const USAGE = { inputTokens: 120, outputTokens: 7 };
export const WEATHER = { id: "call_a", name: "weather", args: { city: "Oslo" } };
export const APP = { agents: { guide: { prompt: "You are a guide." } } };

export const PATHS = {
  "openai-chat": "/chat/completions",
  "openai-responses": "/responses",
  anthropic: "/v1/messages",
  gemini: "/v1beta/models/gemini-2.5-flash:generateContent",
};

/** Answers each call with the next of `replies`: a reply, or a handler. The last one repeats. */
export const inTurn =
  (...replies) =>
  (response, call, index) => {
    const reply = replies[Math.min(index, replies.length - 1)];
    return typeof reply === "function" ? reply(response, call) : sendReply(response, call, reply);
  };

/** A listening service with the app `trips`, whose three upstreams are one mock that `answer` speaks for. */
export async function startGateway(t, answer, { definition = APP, db, limits, timeoutMs, ...options } = {}) {
  const upstream = await mockUpstream(t, answer);
  const settings = { url: upstream.url, key: UPSTREAM_KEY, timeoutMs };
  const upstreams = options.upstreams?.(settings) ?? {
    openai: settings,
    anthropic: settings,
    gemini: settings,
  };
  const runtime = startRuntime({ store: await openStore(db), limits, upstreams });
  t.teardown(() => runtime.store.close());
  const service = await startService(t, { runtime, ...options });
  await runtime.versions.register("trips", definition);
  const base = `${await service.listen()}/gateway/trips/guide`;

  const open = (path, body, headers = {}, signal?) =>
    fetch(base + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
      redirect: "manual",
      signal,
    });
  async function send(path, body, headers?) {
    const response = await open(path, body, headers);
    const text = await response.text();
    const { "mullion-turn": turn, "mullion-step": step, ...others } = Object.fromEntries(response.headers);
    return {
      status: response.status,
      text,
      turn,
      step,
      headers: others,
      get body() {
        return JSON.parse(text);
      },
    };
  }
  const chat = (messages, headers?, fields?) =>
    send(PATHS["openai-chat"], { model: "gpt-4o", messages, ...fields }, headers);
  const read = async (turn) => (await service.get(`/turns/${turn}`)).body;
  const said = async (session) =>
    (await service.get(`/apps/trips/sessions/${session}/messages`)).body.items.map(({ content }) => content);
  return { service, runtime, calls: upstream.calls, base, open, send, chat, read, said };
}

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });

/** A reply that calls a tool, and the result, in Chat's shape. */
export const round = ({ id, name, args }, result) => [
  {
    role: "assistant",
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args, null, 1) } }],
  },
  { role: "tool", tool_call_id: id, content: result },
];
