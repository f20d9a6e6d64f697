import type { ProviderFormat } from "../core/settings.js";
import { anthropic } from "./anthropic/index.js";
import { bedrock } from "./bedrock/index.js";
import { gemini } from "./gemini/index.js";
import { openAiChat } from "./openai-chat/index.js";
import { openAiResponses } from "./openai-responses/index.js";
import type { Provider } from "./provider.js";

const PROVIDERS: Readonly<Record<ProviderFormat, Provider>> = {
  "openai-chat": openAiChat,
  "openai-responses": openAiResponses,
  anthropic,
  gemini,
  bedrock,
};

export function providerFor(format: ProviderFormat): Provider {
  return PROVIDERS[format];
}
