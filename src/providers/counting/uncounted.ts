import type { JsonObject } from "../../base/json.js";
import type { Model } from "../../core/model.js";
import type { Warning } from "../../core/receipt.js";
import { field, listOf, type Part, type Tool } from "./prompt.js";

/** Fields of a body, in any format, that bring in text which the body does not hold. */
const FIELDS = [
  "previous_response_id",
  "conversation",
  "prompt",
  "cachedContent",
  "mcp_servers",
  "container",
  "web_search_options",
  "search_parameters",
  "plugins",
];
const SEARCHING_MODELS = /(^|-)(compound|sonar|search|research|online)\b/;
const NAMES_SHOWN = 5;

/** One warning for all that a body will be billed for but does not hold. */
export function uncountedIn(
  request: JsonObject,
  model: Model,
  tools: readonly Tool[],
  parts: readonly Part[],
): Warning[] {
  const hidden = (how: Tool["hidden"]): string[] =>
    tools.filter((tool) => tool.hidden === how).map(({ name }) => name);
  const held = parts.flatMap(heldIn);
  const gaps = [
    ...FIELDS.filter((key) => listOf(field(request, key) || undefined).length > 0).map(
      (key) => `what "${key}" brings in`,
    ),
    ...named("the provider's own tools, and what they find", hidden("built-in")),
    ...named("deferred tools that the provider loads", hidden("deferred")),
    ...new Set(held),
    ...(SEARCHING_MODELS.test(model.words) ? ["what this model searches for by itself"] : []),
    ...(listOf(request.models).length > 0 ? ['the framing of the other "models" that may answer'] : []),
  ];
  if (gaps.length === 0) return [];
  const message = `The bill may pass maxInputTokens, since the count cannot see ${gaps.join("; or ")}. Leave room for it.`;
  return [{ code: "count-partial", message }];
}

function named(what: string, names: readonly string[]): string[] {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => JSON.stringify(name.slice(0, 64)));
  return names.length === 0
    ? []
    : [`${what} (${shown.join(", ")}${names.length > NAMES_SHOWN ? ", …" : ""})`];
}

function heldIn(part: Part): string[] {
  if (part.kind === "result") return part.parts.flatMap(heldIn);
  if (part.kind === "held") return [part.what];
  const isElsewhere =
    part.kind === "media" && !part.attachment.data && !/^data:/i.test(part.attachment.url ?? "");
  return isElsewhere ? ["the size of a file or image that is given by its address or id"] : [];
}
