import { isObject, type JsonObject } from "../../base/json.js";
import type { ProviderFormat } from "../../core/settings.js";
import { sumUsage, type Usage } from "../../core/usage.js";
import { field, listOf, objectOf } from "./prompt.js";

type Figures = { readonly [Key in keyof Usage]-?: number | undefined };

/** What a whole response says was billed, or nothing where it is no such thing. It never throws. */
export function readUsage(format: ProviderFormat, response: unknown): Usage | undefined {
  const usage = field(response, format === "gemini" ? "usageMetadata" : "usage");
  // Claude's own total leaves out the passes that compacted the conversation.
  const compactions = listOf(field(usage, "iterations")).filter(
    (pass) => field(pass, "type") === "compaction",
  );
  const passes = [usage, ...compactions].map((pass) => READERS[format](objectOf(pass), objectOf(response)));
  return sumUsage(passes.flatMap(toUsage));
}

function toUsage({ inputTokens, ...others }: Partial<Figures>): Usage[] {
  const given = Object.entries(others).filter(([, figure]) => figure !== undefined);
  return inputTokens === undefined ? [] : [{ inputTokens, ...Object.fromEntries(given) }];
}

function at(value: unknown, ...path: readonly string[]): number | undefined {
  const found = path.reduce(field, value);
  return typeof found === "number" && Number.isSafeInteger(found) && found >= 0 ? found : undefined;
}

function plus(first: number | undefined, ...others: readonly (number | undefined)[]): number | undefined {
  return first === undefined ? undefined : others.reduce((sum: number, other) => sum + (other ?? 0), first);
}

const READERS: Record<ProviderFormat, (usage: JsonObject, response: JsonObject) => Partial<Figures>> = {
  "openai-chat"(usage) {
    const [inputTokens, said] = [at(usage, "promptTokens"), at(usage, "completionTokens")];
    // Gemini and Grok leave their reasoning out of the completion, but not out of the total.
    const unsaid = Math.max(0, (at(usage, "totalTokens") ?? 0) - (plus(inputTokens, said) ?? 0));
    return {
      inputTokens,
      outputTokens: plus(said, unsaid),
      cachedTokens:
        at(usage, "promptTokensDetails", "cachedTokens") ??
        at(usage, "promptCacheHitTokens") ??
        at(usage, "numCachedTokens") ??
        at(usage, "cachedTokens"),
      cacheWriteTokens: at(usage, "promptTokensDetails", "cacheWriteTokens"),
      reasoningTokens: at(usage, "completionTokensDetails", "reasoningTokens") ?? (unsaid || undefined),
    };
  },
  "openai-responses": (usage, { output }) => ({
    inputTokens: at(usage, "inputTokens"),
    outputTokens: at(usage, "outputTokens"),
    cachedTokens: at(usage, "inputTokensDetails", "cachedTokens"),
    cacheWriteTokens: at(usage, "inputTokensDetails", "cacheWriteTokens"),
    reasoningTokens: at(usage, "outputTokensDetails", "reasoningTokens"),
    webSearches: listOf(output).filter(isSearch).length || undefined,
  }),
  anthropic(usage) {
    const [read, written] = [at(usage, "cacheReadInputTokens"), at(usage, "cacheCreationInputTokens")];
    return {
      inputTokens: plus(at(usage, "inputTokens"), read, written),
      outputTokens: at(usage, "outputTokens"),
      cachedTokens: read,
      cacheWriteTokens: written,
      cacheWriteHourTokens: at(usage, "cacheCreation", "ephemeral_1h_input_tokens") || undefined,
      reasoningTokens: at(usage, "outputTokensDetails", "thinkingTokens"),
      webSearches: at(usage, "serverToolUse", "webSearchRequests") || undefined,
    };
  },
  gemini: (usage) => ({
    inputTokens: plus(at(usage, "promptTokenCount"), at(usage, "toolUsePromptTokenCount")),
    outputTokens: plus(at(usage, "candidatesTokenCount") ?? 0, at(usage, "thoughtsTokenCount")),
    cachedTokens: at(usage, "cachedContentTokenCount"),
    reasoningTokens: at(usage, "thoughtsTokenCount"),
  }),
  bedrock(usage) {
    const [read, written] = [at(usage, "cacheReadInputTokens"), at(usage, "cacheWriteInputTokens")];
    const forAnHour = listOf(usage.cacheDetails).find((detail) => field(detail, "ttl") === "1h");
    return {
      inputTokens: plus(at(usage, "inputTokens"), read, written),
      outputTokens: at(usage, "outputTokens"),
      cachedTokens: read,
      cacheWriteTokens: written,
      cacheWriteHourTokens: at(forAnHour, "inputTokens"),
    };
  },
};

/** Opening a page, or finding text in it, is not billed as a search. */
function isSearch(item: unknown): boolean {
  const { type, action } = objectOf(item);
  return type === "web_search_call" && (field(action, "type") ?? "search") === "search";
}

const WORK_OF_THE_PROVIDER = {
  types:
    /^(server_tool_use|mcp_tool_use|compaction|url_citation|(web_search|file_search|code_interpreter|image_generation|mcp|tool_search)_call)$/,
  keys: /^(executed_?tools|server_?tool_?use_?details|executable_?code|tool_?use_?prompt_?token_?count|web_?search_?queries)$/i,
};
// Deeper than this, and under these keys, lies the caller's own data.
const DEPTH_OF_BLOCKS = 7;
const DATA = new Set(["input", "args", "arguments", "response", "json"]);

/** Whether replies show that the provider ran tools itself. Their usage then sums several passes over the prompt. */
export function tookSeveralPasses(replies: unknown, depth = 0): boolean {
  if (depth > DEPTH_OF_BLOCKS) return false;
  if (Array.isArray(replies)) return replies.some((reply) => tookSeveralPasses(reply, depth + 1));
  if (!isObject(replies)) return false;
  if (typeof replies.type === "string" && WORK_OF_THE_PROVIDER.types.test(replies.type)) return true;
  return Object.entries(replies).some(
    ([key, member]) =>
      member &&
      (WORK_OF_THE_PROVIDER.keys.test(key) || (!DATA.has(key) && tookSeveralPasses(member, depth + 1))),
  );
}
