// What the scenarios share: the settings to try, and the requests that follow a turn.
import type { Call } from "../caller.js";

/** It has no cache layout. */
const LIST = { format: "messages" };

export const FORMATS = [
  { format: "openai-chat", model: "gpt-4o" },
  { format: "openai-responses", model: "gpt-5" },
  { format: "anthropic", model: "claude-sonnet-4-5" },
  { format: "gemini", model: "gemini-2.5-flash" },
  { format: "bedrock", model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" },
  LIST,
  {},
] as const;

/** Every format in every layout, and both places for the conversation, each with a name. */
export const SETTINGS = [
  ...FORMATS.flatMap((format) =>
    (format === LIST ? ["system"] : ["system", "cache"]).map((layout) => ({
      name: `${"format" in format ? format.format : "plain"}-${layout}`,
      settings: { ...format, layout },
    })),
  ),
  { name: "transcript", settings: { ...FORMATS[0], conversation: "system" } },
  { name: "six-messages", settings: { conversation: "messages", memoryWindow: 6 } },
];

export const NOW = "2025-03-04T05:06:07Z";

export const limit = (tokens: number) => ({ contextTokens: tokens + 500, outputTokens: 500 });

/** An assistant's calls of one tool, and their results. */
export function callsAndResults(name: string, results: readonly string[], idPrefix = "call") {
  const toolCalls = results.map((_, n) => ({ id: `${idPrefix}_${n}`, name, arguments: `{"page":${n}}` }));
  return [
    { role: "assistant", toolCalls },
    ...toolCalls.map(({ id }, n) => ({ role: "tool", toolCallId: id, content: results[n] })),
  ];
}

/** Reads a turn back, compares it with another, and replays it as it was and with less room. */
export async function lookBack(call: Call, about: string, id?: string, against?: string): Promise<void> {
  if (!id) return;
  await call(about, `GET /turns/${id}`);
  if (against) await call(about, `GET /turns/${id}/diff?against=${against}`);
  await call(`${about} as it was`, `POST /turns/${id}/replay`, { diff: true });
  await call(`${about} with less room`, `POST /turns/${id}/replay`, { diff: true, budget: limit(5400) });
}
