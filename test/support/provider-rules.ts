// What each provider refuses, from its SDK's types and the errors that it returns. Nothing here may import
// from src/providers: a checker that shared the renderers' code would share their mistakes.
import { checkAnthropic } from "./provider-rules/anthropic.js";
import { checkBedrock } from "./provider-rules/bedrock.js";
import { checkJson } from "./provider-rules/common.js";
import { checkGemini } from "./provider-rules/gemini.js";
import { checkChat, checkResponses } from "./provider-rules/openai.js";

const CHECKS = {
  "openai-chat": checkChat,
  "openai-responses": checkResponses,
  anthropic: checkAnthropic,
  gemini: checkGemini,
  bedrock: checkBedrock,
};

/** Why the provider would refuse this parsed body. `model` is a model's name, for rules that depend on it. */
export function faultsIn(format, body, model = body.model): string[] {
  const faults: string[] = [];
  const need = (holds, fault) => void (holds || faults.push(fault));
  checkJson(body, need);
  CHECKS[format](body, need, model?.name ?? model ?? "");
  return faults;
}
