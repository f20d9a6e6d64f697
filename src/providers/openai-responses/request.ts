import { isObject } from "../../base/json.js";
import { capOf, clientTool, leadingSystem, overCap, sortTools, systemText } from "../gateway/request.js";
import type { Requests } from "../gateway/wire.js";
import { omit } from "../members.js";
import { openAi } from "../openai-chat/request.js";

const HELD_BY = ["previous_response_id", "conversation", "prompt"];

export const requests: Requests = {
  ...openAi,
  withFields: overCap("max_output_tokens"),
  readRequest(body) {
    const input = body.at("input");
    const { contents, messages } =
      typeof input.value === "string"
        ? { contents: [], messages: [{ role: "user", content: input.value }] }
        : leadingSystem(input);
    const refers = messages.some((item) => isObject(item) && item.type === "item_reference");
    return {
      model: body.at("model").label(),
      system: systemText(body.at("instructions"), ...contents),
      messages,
      path: "/input",
      ...sortTools(body.at("tools").list(), (tool) => {
        const isClients = ["function", "custom"].includes(tool.at("type").string());
        return isClients ? clientTool("openai-responses", tool, tool, tool.at("parameters")) : undefined;
      }),
      outputTokens: capOf(body.at("max_output_tokens")),
      fields: omit(body.object(), ["model", "instructions", "input", "tools"]),
      heldBy: HELD_BY.find((key) => body.at(key).given) ?? (refers ? "item_reference" : undefined),
    };
  },
};
