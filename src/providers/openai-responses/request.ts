import { capOf, clientTool, leadingSystem, overCap, sortTools, systemText } from "../gateway/request.js";
import type { Requests } from "../gateway/wire.js";
import { omit } from "../members.js";
import { openAi } from "../openai-chat/request.js";
import { Field } from "../read/field.js";

const HELD_BY = ["previous_response_id", "conversation", "prompt"];

export const requests: Requests = {
  ...openAi,
  withFields: overCap("max_output_tokens"),
  readRequest(body) {
    const input = body.at("input");
    const messages =
      typeof input.value === "string"
        ? [new Field({ role: "user", content: input.value }, input.path)]
        : input.list();
    const contents = leadingSystem(messages);
    const refers = messages.some((item) => item.at("type").value === "item_reference");
    return {
      model: body.at("model").label(),
      system: systemText(body.at("instructions"), ...contents),
      messages,
      path: "/input",
      systemMessages: contents.length,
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
