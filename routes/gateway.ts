import type { FastifyRequest } from "fastify";
import { AppParams } from "../schemas/app.js";
import { GatewayPath, GeminiPath, ProviderBody } from "../schemas/gateway.js";
import { Defect } from "../src/core/defect.js";
import type { HistoryForm } from "../src/request/known-history.js";
import { parseRequest } from "../src/request/parse-request.js";
import { errorBody, type GatewayFormat } from "../src/runtime/gateway/index.js";
import { type CallOptions, serveCalls } from "./gateway/calls.js";
import { keyOf, readHeaders } from "./gateway/headers.js";
import type { ProblemDocument } from "./pipeline/problem.js";
import { OPENING_DEFECTS, type Routes } from "./route.js";

const BASE = "/gateway/:app/:agent";

/** `path` is the same at the upstream. OpenAI's SDKs differ in whether their base URL ends in `/v1`. */
const ENDPOINTS = [
  { format: "openai-chat", path: "/chat/completions", id: "ChatCompletions", prefixes: ["", "/v1"] },
  { format: "openai-responses", path: "/responses", id: "Responses", prefixes: ["", "/v1"] },
  { format: "anthropic", path: "/v1/messages", id: "Messages", prefixes: [""] },
] as const;

const QUESTION = [{ role: "user", content: "Where is my order?" }];
const EXAMPLES: Readonly<Record<GatewayFormat, object>> = {
  "openai-chat": { model: "gpt-4o", messages: QUESTION },
  "openai-responses": { model: "gpt-4o", input: QUESTION },
  anthropic: { model: "claude-haiku-4-5", max_tokens: 1024, messages: QUESTION },
  gemini: { contents: [{ role: "user", parts: [{ text: "Where is my order?" }] }] },
};

const GEMINI_CALL = /^([^]+):(generateContent|streamGenerateContent)$/;

const DESCRIPTION =
  "Makes and records the window for a provider's own request, sends it to the operator's upstream, and relays " +
  "the answer, streamed or not. The headers `Mullion-Scope` and `Mullion-Tags` (JSON, plain or " +
  "percent-encoded), `Mullion-Subject`, `Mullion-Session` and `Mullion-Version` give a turn's fields. With " +
  "`Mullion-History: stored`, send only what is new. The answer carries `Mullion-Turn`, and `Mullion-Step` " +
  "after the opening.";

export const gatewayRoutes: Routes<CallOptions> = async (app, options) => {
  const serve = serveCalls(app, options);
  const { caches, limits } = options.runtime;
  const historyForm = ({ params, headers }: FastifyRequest): HistoryForm => ({
    paths: [["messages"], ["input"], ["contents"]],
    historiesOf: () =>
      caches.of("history", {
        app: parseRequest(AppParams, params, limits).app,
        ...readHeaders(headers, limits).turn,
      }),
  });

  for (const { format, path, id, prefixes } of ENDPOINTS) {
    for (const prefix of prefixes) {
      const schema = { ...described(format, id), params: GatewayPath, hide: prefix !== "" };
      app.post(
        BASE + prefix + path,
        { config: { ...configFor(format), historyForm }, schema },
        (request, reply) => serve(reply, { ...request.params, format, path }),
      );
    }
  }

  app.post(
    `${BASE}/v1beta/models/:call`,
    {
      config: { ...configFor("gemini"), historyForm },
      schema: { ...described("gemini", "Gemini"), params: GeminiPath },
    },
    (request, reply) => {
      const { call, ...names } = request.params;
      const [, model, method] = GEMINI_CALL.exec(call) ?? [];
      if (model === undefined) throw noSuchPath();
      const path = `/v1beta/models/${encodeURIComponent(model)}:${method}`;
      return serve(reply, { ...names, format: "gemini", model, path });
    },
  );

  // Refused before its body is read, which may be a file.
  const refuse = () => Promise.reject(noSuchPath());
  app.all("/gateway/*", { config: configFor(), schema: { hide: true }, onRequest: refuse }, refuse);
};

function described(format: GatewayFormat, id: string) {
  return {
    operationId: `gateway${id}`,
    tags: ["Gateway"],
    summary: `Call a model in the format ${format}`,
    description: DESCRIPTION,
    body: ProviderBody,
    response: { 200: ProviderBody },
  };
}

function configFor(format?: GatewayFormat) {
  return {
    access: "run",
    defects: [...OPENING_DEFECTS, "conflict", "model-unavailable"],
    anyQuery: true,
    checksOwnBody: true,
    example: format && EXAMPLES[format],
    keyOf,
    errorBody: ({ status, defect, detail }: ProblemDocument, request: FastifyRequest) =>
      errorBody(format ?? likelyFormat(request), status, defect, detail),
  } as const;
}

function likelyFormat({ headers, url }: FastifyRequest): GatewayFormat {
  if (headers["anthropic-version"] || url.includes("/v1/messages")) return "anthropic";
  return headers["x-goog-api-key"] || url.includes("/v1beta/") ? "gemini" : "openai-chat";
}

function noSuchPath(): Defect {
  return new Defect(
    "not-found",
    "After /gateway/{app}/{agent}, the gateway takes only POST to /chat/completions and /responses (each also " +
      "after /v1), /v1/messages, /v1beta/models/{model}:generateContent and :streamGenerateContent. " +
      "Send other calls to the provider itself.",
  );
}
