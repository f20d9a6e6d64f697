import { capOf, clientTool, sortTools, systemText } from "../gateway/request.js";
import type { Requests } from "../gateway/wire.js";
import { omit } from "../members.js";

const ERROR_TYPES: Readonly<Record<number, string>> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
};

export const requests: Requests = {
  upstream: "anthropic",
  headers: ["anthropic-version", "anthropic-beta"],
  // The format needs a cap, so ours stays where the client has none.
  withFields: (body, fields) => ({ ...body, ...fields }),
  readRequest(body) {
    const messages = body.at("messages");
    if (!messages.given) throw messages.invalid("Expected a list of messages.");
    return {
      model: body.at("model").label(),
      system: systemText(body.at("system")),
      messages: messages.list(),
      path: "/messages",
      ...sortTools(body.at("tools").list(), (tool) => {
        const schema = tool.at("input_schema").optional;
        return schema && clientTool("anthropic", tool, tool, schema);
      }),
      outputTokens: capOf(body.at("max_tokens")),
      fields: omit(body.object(), ["model", "system", "messages", "tools"]),
    };
  },
  errorBody(status, code, message) {
    const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
    return { type: "error", error: { type, message, code } };
  },
};
