import { capOf, clientTool, leadingSystem, overCap, sortTools, systemText } from "../gateway/request.js";
import type { Requests } from "../gateway/wire.js";
import { omit } from "../members.js";

/** What both of OpenAI's formats share. */
export const openAi: Pick<Requests, "upstream" | "headers" | "errorBody"> = {
  upstream: "openai",
  headers: ["openai-beta", "openai-version"],
  errorBody: (status, code, message) => ({
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code },
  }),
};

export const requests: Requests = {
  ...openAi,
  withFields: overCap("max_completion_tokens", "max_tokens"),
  readRequest(body) {
    if (!body.at("messages").given) throw body.at("messages").invalid("Expected a list of messages.");
    const messages = body.at("messages").list();
    const contents = leadingSystem(messages);
    return {
      model: body.at("model").label(),
      system: systemText(...contents),
      messages,
      path: "/messages",
      systemMessages: contents.length,
      ...sortTools(body.at("tools").list(), (tool) => {
        const about = tool.at("function").optional ?? tool.at("custom").optional;
        return about && clientTool("openai-chat", tool, about, about.at("parameters"));
      }),
      outputTokens: capOf(body.at("max_completion_tokens"), body.at("max_tokens")),
      fields: omit(body.object(), ["model", "messages", "tools"]),
    };
  },
};
