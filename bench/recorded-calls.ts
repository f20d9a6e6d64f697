import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../src/base/json.js";
import type { ProviderFormat } from "../src/core/settings.js";
import { offersTools } from "../src/providers/counting/prompt.js";
import { readUsage } from "../src/providers/counting/usage.js";
import { providerFor } from "../src/providers/index.js";
import { estimate, type Estimate } from "../src/tokens/estimate.js";
import { findModel } from "../src/tokens/models.js";
import { weigherFor } from "../src/tokens/weigh.js";
import { isHeldOut, readLines, type Text } from "./vocabularies/samples.js";

export interface CountedCall extends Estimate {
  readonly source: string;
  readonly billed: number;
  /** Whether it gets `count-partial`. */
  readonly partial?: boolean;
}

export interface Accuracy {
  readonly calls: number;
  readonly medianError: number;
  readonly error90: number;
  /** Calls whose `maxInputTokens` is at least the bill. */
  readonly covered: number;
  /** `maxInputTokens` over the bill. */
  readonly medianMax: number;
}

interface Row {
  readonly source: string;
  readonly model: string;
  readonly request: JsonObject;
  readonly inputTokens: number;
}

interface Conversations {
  readonly model: string;
  readonly conversations: readonly (readonly JsonObject[])[];
  readonly promptTokens: readonly (readonly (number | null)[])[];
}

function countBody(format: ProviderFormat, name: string, request: JsonObject): Estimate {
  const model = findModel(name, undefined, format);
  return estimate(
    providerFor(format).countRequest(request, model, weigherFor(model)),
    model,
    1,
    offersTools(request),
  );
}

/** Counts each call of `usage/<file>.jsonl`, with no calibration. */
export function countRecordedCalls(
  dataDir: string,
  format: ProviderFormat,
  file: string = format,
): CountedCall[] {
  return readLines<Row>(join(dataDir, "usage", `${file}.jsonl`)).map(
    ({ source, model, request, inputTokens }) => {
      return { source, billed: inputTokens, ...countBody(format, model, request) };
    },
  );
}

interface Recording extends Omit<Row, "inputTokens"> {
  readonly format: ProviderFormat;
  readonly response?: JsonObject;
  readonly stream?: string;
}

/** Counts each call of `calls.jsonl` whose reply says what it was billed. */
export function countWholeCalls(dataDir: string): (CountedCall & Pick<Recording, "format">)[] {
  return readLines<Recording>(join(dataDir, "calls.jsonl")).flatMap(
    ({ source, format, model, request, ...reply }) => {
      const events = (reply.stream?.match(/(?<=^data: ?)\{.*/gm) ?? []).map(
        (json) => JSON.parse(json) as JsonObject,
      );
      const replies = [
        reply.response,
        ...events.map((event) => event.response ?? event.message ?? event.x_groq ?? event),
      ];
      const billed = replies.flatMap((each) => readUsage(format, each) ?? []).at(-1)?.inputTokens;
      if (!billed) return [];
      const partial = providerFor(format).uncounted(request, findModel(model, undefined, format)).length > 0;
      return { source, format, billed, partial, ...countBody(format, model, request) };
    },
  );
}

/** Counts the half of `usage/claude-texts.jsonl` that the weights were not fitted on, each text as one message. */
export function countHeldOutTexts(dataDir: string): (CountedCall & Text & { readonly model: string })[] {
  const texts = readLines<Text & { inputTokens: Record<string, number> }>(
    join(dataDir, "usage", "claude-texts.jsonl"),
  );
  return texts.filter(isHeldOut).flatMap(({ inputTokens, ...text }) =>
    Object.entries(inputTokens).map(([model, billed]) => {
      const counted = countBody("anthropic", model, { messages: [{ role: "user", content: text.text }] });
      return { ...text, source: text.name ?? text.kind, model, billed, ...counted };
    }),
  );
}

export function accuracyOf(calls: readonly CountedCall[]): Accuracy {
  const errors = calls.map(({ inputTokens, billed }) => Math.abs(inputTokens - billed) / billed);
  const maxima = calls.map(({ maxInputTokens, billed }) => maxInputTokens / billed);
  return {
    calls: calls.length,
    medianError: quantile(errors, 0.5),
    error90: quantile(errors, 0.9),
    covered: maxima.filter((ratio) => ratio >= 1).length,
    medianMax: quantile(maxima, 0.5),
  };
}

/** Two halves that share no recording, since the calls of one recording are much alike. */
export function halvesOf(calls: readonly CountedCall[]): CountedCall[][] {
  const recordingOf = (call: CountedCall): string => call.source.replace(/(\[.*\])?\.yaml#\d+$/, "");
  const recordings = [...new Set(calls.map(recordingOf))];
  return [0, 1].map((half) => calls.filter((call) => recordings.indexOf(recordingOf(call)) % 2 === half));
}

/** The error in how much each prompt of the retail conversations grew over the one before. */
export function growthErrors(dataDir: string): number[] {
  const text = readFileSync(join(dataDir, "conversations", "retail.json"), "utf8");
  const { model, conversations, promptTokens } = JSON.parse(text) as Conversations;
  return conversations.flatMap((messages, index) => {
    const prompts = (promptTokens[index] ?? []).flatMap((billed, length) => {
      if (billed === null) return [];
      return { billed, ...countBody("openai-chat", model, { messages: messages.slice(0, length) }) };
    });
    return prompts.flatMap((prompt, at) => {
      const before = prompts[at - 1];
      if (!before) return [];
      return Math.abs((prompt.inputTokens - before.inputTokens) / (prompt.billed - before.billed) - 1);
    });
  });
}

export function quantile(values: readonly number[], share: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return ((sorted[Math.floor(at)] ?? NaN) + (sorted[Math.ceil(at)] ?? NaN)) / 2;
}
