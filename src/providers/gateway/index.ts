import type { ProviderFormat } from "../../core/settings.js";
import * as anthropic from "../anthropic/request.js";
import * as anthropicStream from "../anthropic/stream.js";
import * as gemini from "../gemini/request.js";
import * as geminiStream from "../gemini/stream.js";
import * as chat from "../openai-chat/request.js";
import * as chatStream from "../openai-chat/stream.js";
import * as responses from "../openai-responses/request.js";
import * as responsesStream from "../openai-responses/stream.js";
import type { Wire } from "./wire.js";

/** Bedrock's SDKs sign their requests and stream in a binary form, so a base URL is not enough for them. */
export type GatewayFormat = Exclude<ProviderFormat, "bedrock">;

export const WIRES: Readonly<Record<GatewayFormat, Wire>> = {
  "openai-chat": { ...chat.requests, ...chatStream },
  "openai-responses": { ...responses.requests, ...responsesStream },
  anthropic: { ...anthropic.requests, ...anthropicStream },
  gemini: { ...gemini.requests, ...geminiStream },
};
