import type { Call, Scenario } from "../caller.js";
import { coding, support } from "../data.js";
import { limit, lookBack, NOW, SETTINGS } from "./turns.js";

interface Script<Message> {
  readonly about: string;
  readonly turn: { readonly app: string; readonly session: string; readonly subject: string };
  readonly messages: readonly Message[];
  /** Where the turns start. The messages before are imported. */
  readonly from: number;
  /** Whether the caller holds the history. */
  readonly held: boolean;
  /** The form of the messages, where it is not ours. */
  readonly format?: string;
}

/** Sends a conversation as its turns, steps and finishes, with a summary halfway, and reads it all back. */
async function play(call: Call, script: Script<{ role: string; content?: string }>, settings: object) {
  const { about, turn, messages, from, held, format } = script;
  const session = `/apps/${turn.app}/sessions/${turn.session}`;
  const incoming = (start: number, end: number) => {
    const some = messages.slice(start, end);
    return format ? { providerMessages: { format, messages: some } } : { messages: some };
  };
  if (from > 0 && !held)
    await call(about, `POST ${session}/messages`, { ...incoming(0, from), subject: turn.subject });

  const ids: (string | undefined)[] = [];
  let summary: object | undefined;
  for (let at = from; at < messages.length;) {
    if (!summary && at > (from + messages.length) / 2) {
      summary = { text: "The user said what they need, and work began.", throughSeq: Math.floor(at / 2) };
      if (!held) await call(about, `PUT ${session}/summary`, summary);
    }
    const past = incoming(0, at);
    const { id } = await call(`${about} at ${at}`, "POST /turns", {
      ...turn,
      ...settings,
      ...(held && { history: past.messages, providerHistory: past.providerMessages, summary }),
      now: NOW,
      brief: messages[at]?.content,
    });
    ids.push(id);
    let sent = ++at;
    while (at < messages.length && messages[at]?.role !== "user") {
      if (messages[at++]?.role !== "tool" || messages[at]?.role === "tool") continue;
      await call(`${about} at ${at}`, `POST /turns/${id}/steps`, incoming(sent, at));
      sent = at;
    }
    await call(`${about} at ${at}`, `POST /turns/${id}/finish`, incoming(sent, at));
  }
  await lookBack(call, about, ids.at(-2), ids.at(-3));
  await call(about, `GET ${session}`);
  await call(about, `GET ${session}/messages?afterSeq=${from}`);
  await call(about, `GET /turns?app=${turn.app}&session=${turn.session}`);
}

export function supportConversations(app: string): Scenario {
  return async (call) => {
    const { policy, tools, conversations } = support(app);
    const definition = (prompt: string, results: object) => ({
      tools: Object.fromEntries(
        tools.map(({ function: { name, description, parameters } }) => [
          name,
          { description, inputSchema: parameters, ...(name === "get_user_details" && results) },
        ]),
      ),
      agents: { support: { prompt, tools: tools.map((tool) => tool.function.name) } },
    });
    await call(app, `PUT /apps/${app}`, definition(policy, { view: "{{ value.name }} {{ value.email }}" }));

    for (const [n, { name, settings }] of SETTINGS.entries()) {
      // The two apps take opposite turns, so each setting meets both kinds of history.
      const place = n + Math.floor(n / 2) + (app === "retail" ? 1 : 0);
      const messages = conversations[n] ?? [];
      const from = messages.findIndex(({ role }) => role === "user");
      const turn = { app, session: name, subject: `customer-${n}` };
      const budget = limit(n % 3 === 2 ? 100_000 : 6000);
      const script = { about: name, turn, messages, from, held: place % 2 === 0, format: "openai-chat" };
      await play(call, script, { agent: "support", ...settings, budget });
    }

    const edited = definition(policy.replaceAll("user", "customer"), { budgetTokens: 40 });
    const page = await call("edited", `POST /apps/${app}/replays`, { definition: edited, limit: 20 });
    await call("unedited", `POST /apps/${app}/replays`, {
      version: "live",
      limit: 20,
      cursor: page.nextCursor,
    });
    await call("export", `GET /apps/${app}/subjects/customer-1`);
  };
}

export const codingSession: Scenario = async (call) => {
  const all = coding();
  const names = new Set(all.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name)));
  const starts = all.flatMap(({ role }, at) => (role === "user" ? [at] : []));
  await call("coding", "PUT /apps/coding", {
    tools: Object.fromEntries(
      [...names].map((name) => [name, name === "read" ? { budgetTokens: 3000 } : {}]),
    ),
    agents: { coder: { prompt: "You are a careful programmer.", tools: [...names] } },
  });
  for (const [n, { name, settings }] of SETTINGS.entries()) {
    const from = starts[n * 3 + 1] ?? 0;
    const messages = all.slice(0, Math.min(from + 20, starts[n * 3 + 4] ?? 0));
    const turn = { app: "coding", session: name, subject: "programmer" };
    const budget = { ...limit([4000, 12_000, 32_000][n % 3] ?? 0), reserveTokens: n % 4 === 0 ? 1000 : 0 };
    const script = { about: name, turn, messages, from, held: n % 5 === 0 };
    await play(call, script, { agent: "coder", ...settings, budget });
  }
};
