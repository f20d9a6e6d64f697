import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime, type Turn, type TurnRequest } from "../src/index.js";
import { counterFor } from "../src/tokens/counter.js";

type ChatMessage = { role: string; content: string | null; tool_calls?: unknown[] };

interface Airline {
  policy: string;
  tools: { function: { name: string; description: string; parameters: Record<string, unknown> } }[];
  conversations: ChatMessage[][];
}

export interface Scenario {
  readonly limit: number;
  readonly layout: "system" | "cache";
  /** Who keeps the conversation. With `nobody`, the caller holds it and names no session. */
  readonly history: "stored" | "held" | "nobody";
}

/** Means over the turns from the first that lost history. */
export interface Reuse {
  readonly turns: number;
  /** The share of a turn's prompt that repeats the start of the last turn's, measured on the bodies. */
  readonly repeated: number;
  /** The same share as the receipts give it. */
  readonly reported: number;
  /** `maxInputTokens` over the limit. */
  readonly filled: number;
}

/** Chains all the airline exchanges into one session, a turn a minute. Only each turn's first call is measured. */
export async function measureReuse(dataDir: string, { limit, layout, history }: Scenario): Promise<Reuse> {
  const airline = JSON.parse(readFileSync(join(dataDir, "conversations/airline.json"), "utf8")) as Airline;
  const specs = airline.tools.map(
    ({ function: { name, description, parameters } }) =>
      [name, { description, inputSchema: parameters }] as const,
  );
  const runtime = await createRuntime({
    tools: Object.fromEntries(specs),
    agents: { support: { prompt: airline.policy, tools: specs.map(([name]) => name) } },
    defaults: {
      format: "openai-chat",
      model: "gpt-4o",
      layout,
      budget: { contextTokens: limit + 1000, outputTokens: 1000 },
    },
  });

  const messages = airline.conversations.flat();
  const starts = [...messages.keys()].filter((at) => messages[at]?.role === "user");
  const samples: Omit<Reuse, "turns">[] = [];
  let previous: Turn | undefined;
  for (const [n, start] of starts.entries()) {
    const request: TurnRequest = {
      agent: "support",
      brief: messages[start]?.content ?? "",
      now: new Date(Date.UTC(2026, 0, 5, 9, n)).toISOString(),
      session: history === "nobody" ? undefined : "chained",
      providerHistory:
        history === "stored" ? undefined : { format: "openai-chat", messages: messages.slice(0, start) },
      dryRun: history === "nobody",
    };
    const turn = await runtime.turn(request);
    const { history: past, cache, inputTokens, maxInputTokens } = turn.receipt;
    if (previous && past.dropped > 0) {
      samples.push({
        repeated: repeatedShare(previous, turn),
        reported: cache.reusedTokens / inputTokens,
        filled: maxInputTokens / limit,
      });
    }
    previous = turn;
    if (history === "stored") {
      await runtime.finish(turn.id, {
        providerMessages: { format: "openai-chat", messages: messages.slice(start + 1, starts[n + 1]) },
      });
    }
  }
  await runtime.close();

  const mean = (key: keyof (typeof samples)[number]): number =>
    samples.reduce((sum, sample) => sum + sample[key], 0) / samples.length;
  return {
    turns: samples.length,
    repeated: mean("repeated"),
    reported: mean("reported"),
    filled: mean("filled"),
  };
}

/** Compares the bodies themselves, tools first: the tokens of whole entries that are the same, over all. */
function repeatedShare(previous: Turn, current: Turn): number {
  const entriesOf = ({ request }: Turn): string[] =>
    [request?.tools, ...((request?.messages ?? []) as unknown[])].map((entry) => JSON.stringify(entry));
  const [before, now] = [entriesOf(previous), entriesOf(current)];
  const tokens = (entries: readonly string[]): number =>
    entries.reduce((sum, entry) => sum + counterFor().count(entry), 0);
  const differsAt = now.findIndex((entry, at) => entry !== before[at]);
  return tokens(differsAt === -1 ? now : now.slice(0, differsAt)) / tokens(now);
}
