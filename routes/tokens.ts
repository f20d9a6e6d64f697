import { TokenCount, TokensRequest } from "../schemas/tokens.js";
import { countTokens } from "../src/runtime/usage/count-tokens.js";
import { callOf, type Routes } from "./route.js";

export const tokenRoutes: Routes = async (app, { runtime }) => {
  app.post(
    "/tokens",
    {
      config: {
        access: "any",
        defects: ["not-found", "format-unsupported"],
        example: {
          format: "openai-chat",
          request: { model: "gpt-4o", messages: [{ role: "user", content: "How many tokens is this?" }] },
        },
      },
      schema: {
        operationId: "countTokens",
        tags: ["Tokens"],
        summary: "Count a provider's body",
        description: "Counts any body in a provider's own shape, tools and framing included. Stores nothing.",
        body: TokensRequest,
        response: { 200: TokenCount },
      },
    },
    (request) => countTokens(runtime, request.body, callOf(request)),
  );
};
