import type { Scenario } from "../caller.js";
import { callsAndResults, limit, NOW } from "./turns.js";

const DEFINITION = {
  ambient: {
    scope: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
    sections: [{ id: "name", text: "{{ scope.name }}", budgetTokens: 8, overflow: "refuse" }],
  },
  state: { profile: { schema: { type: "object", required: ["style"] }, render: "{{ value.style }}" } },
  tools: { search: {} },
  agents: { assistant: { prompt: "Help.", tools: ["search"], state: ["profile"] } },
};

const WRONG_TURNS = {
  "unknown key": { dry_run: true },
  "unknown app": { app: "refusal" },
  "unknown agent": { agent: "asistant" },
  "unknown version": { version: "nope" },
  "unknown skill": { useSkills: ["nope"] },
  "unknown parent": { parent: "nope" },
  "unknown format": { format: "openai" },
  "unknown zone": { timeZone: "Mars/Olympus" },
  "no scope": { scope: undefined },
  "wrong scope": { scope: { name: 1 } },
  "long section": { scope: { name: "Ada ".repeat(50) } },
  "no brief": { brief: undefined },
  "no model": { format: "anthropic" },
  "list in the cache layout": { format: "messages", layout: "cache" },
  "wrong time": { now: "today" },
  "wrong state": { state: { profile: {} } },
  "unknown state": { state: { profil: {} } },
  "wrong role": { history: [{ role: "system", content: "Hi" }] },
  "two tools of one name": { tools: [{ name: "search" }] },
  "long name": { session: "s".repeat(300) },
  "long brief": { brief: "word ".repeat(500), budget: limit(200) },
  "summary past the end": { history: [], summary: { text: "All.", throughSeq: 3 } },
  "another's session": { session: "chat", subject: "eve" },
};

const WRONG_DEFINITIONS = {
  "unknown tool": { agents: { a: { tools: ["serch"] } }, tools: { search: {} } },
  "broken template": { ambient: { sections: [{ id: "a", text: "{% if %}" }] } },
  "broken schema": { ambient: { scope: { type: "thing" } } },
  "unknown key": { agent: {} },
};

export const refusals: Scenario = async (call) => {
  const app = "/apps/refusals";
  const turn = { app: "refusals", agent: "assistant", scope: { name: "Ada" }, brief: "Hi", now: NOW };
  const chat = { ...turn, session: "chat", subject: "ada", budget: limit(400) };
  const reply = { messages: [{ role: "assistant", content: "Hello." }] };
  const loop = callsAndResults("search", ["Nothing."]);
  await call("app", `PUT ${app}`, DEFINITION);
  const key = { "idempotency-key": "once" };
  const { id } = await call("first", "POST /turns", chat, key);
  await call("repeated", "POST /turns", chat, key);
  await call("key reused", "POST /turns", turn, key);
  const deliverable = { description: "A plan.", schema: { type: "object", required: ["plan"] } };
  const rival = await call("rival", "POST /turns", { ...chat, budget: undefined, deliverable });

  await call("no result", `POST /turns/${id}/steps`, { messages: loop.slice(0, 1) });
  await call("no messages", `POST /turns/${id}/steps`, {});
  await call("stale step", `POST /turns/${id}/steps`, { messages: loop, afterStep: 3 });
  const many = callsAndResults("search", Array(80).fill("Nothing."));
  await call("too many calls", `POST /turns/${id}/steps`, { messages: many });
  await call("finish", `POST /turns/${id}/finish`, reply);
  await call("finished twice", `POST /turns/${id}/finish`, reply);
  await call("step after the finish", `POST /turns/${id}/steps`, { messages: loop });
  await call("wrong deliverable", `POST /turns/${rival.id}/finish`, { ...reply, deliverable: {} });
  await call("changed", `POST /turns/${rival.id}/finish`, { deliverable: { plan: 1 }, ifUnchanged: true });

  for (const [about, fields] of Object.entries(WRONG_TURNS))
    await call(about, "POST /turns", { ...turn, ...fields });
  for (const [about, definition] of Object.entries(WRONG_DEFINITIONS)) {
    await call(about, `PUT ${app}`, definition);
    await call(about, `POST ${app}/replays`, { definition });
  }
  await call("stricter", `POST ${app}/replays`, { definition: { ...DEFINITION, agents: {} } });
  await call("broken JSON", "POST /turns", '{"brief": "Hi",}');
  await call("rounded number", "POST /turns", '{"scope": {"n": 12345678901234567890}}');
  await call("not JSON", "POST /turns", "Hi", { "content-type": "text/plain" });
  await call("wrong state", `PUT ${app}/subjects/ada/state/profile`, { value: 1 });
  await call("past the end", `PUT ${app}/sessions/chat/summary`, { text: "All.", throughSeq: 9 });
  await call("no subject", `POST ${app}/sessions/chat/messages`, reply);
  for (const path of ["/turns/nope", "/turns?cursor=nope", "/turns?limit=0", "/turn", `${app}/sessions/nope`])
    await call("missing", `GET ${path}`);
  await call("wrong method", "PATCH /turns");
  await call("delete", `DELETE ${app}/sessions/chat`);
  await call("deleted", `GET /turns/${id}`);
};
