import t from "tap";
import { faultsIn } from "../support/provider-rules.js";
import { bodyOf, LLAMA, LOOP, MODELS } from "./samples.js";

const point = { cachePoint: { type: "default" } };
const chatSchema = (body) => body.tools[0].function.parameters;

/** For each format: a fault, and a change to a good body that causes it. */
const SPOILED = {
  "openai-chat": [
    ["a call has no result", (body) => body.messages.pop()],
    ["a result answers no call", (body) => body.messages.splice(2, 1)],
    ["tool_calls is empty", (body) => (body.messages[2].tool_calls = [])],
    ["bad call id", (body) => (body.messages[2].tool_calls[0].id = "c".repeat(41))],
    ["bad speaker name", (body) => (body.messages[1].name = "Ada L")],
    ["bad tool name", (body) => (body.tools[0].function.name = "a.b")],
    ["too many tools", (body) => (body.tools = Array(129).fill(body.tools[0]))],
    ["an array has no items", (body) => (chatSchema(body).properties.query.type = "array")],
    ["leads nowhere", (body) => (chatSchema(body).properties.query.$ref = "#/$defs/gone")],
    ["a lone surrogate", (body) => (body.messages[1].content = "\ud800")],
    [
      "bad image_url part",
      (body) =>
        (body.messages[3].content = [{ type: "image_url", image_url: { url: "https://example.com/a" } }]),
    ],
  ],
  "openai-responses": [
    ["a call has no result", (body) => body.input.pop()],
    ["a result answers no call", (body) => body.input.splice(2, 1)],
    ["strict is left out", (body) => delete body.tools[0].strict],
    ["no output cap", (body) => (body.max_output_tokens = 15)],
    ["reasoning leads to nothing", (body) => body.input.push({ type: "reasoning", id: "rs", summary: [] })],
  ],
  anthropic: [
    ["does not open with the user", (body) => body.messages.shift()],
    ["does not end with the user", (body) => body.messages.push({ role: "assistant", content: "So" })],
    ["results do not match", (body) => body.messages[2].content.pop()],
    ["results do not open", (body) => body.messages[2].content.unshift({ type: "text", text: "Here" })],
    ["a call id repeats", (body) => body.messages.push(...body.messages.slice(1))],
    ["bad text block", (body) => (body.messages[0].content = " ")],
    ["bad tool_use block", (body) => (body.messages[1].content[1].id = "a:1")],
    [
      "thinking does not open",
      (body) => body.messages[1].content.splice(1, 0, { type: "thinking", signature: "s" }),
    ],
    ["root has anyOf", (body) => (body.tools[0].input_schema.anyOf = [{}])],
    ["bad property name", (body) => (body.tools[0].input_schema.properties["año"] = {})],
    [
      "more than four",
      (body) =>
        body.messages.flatMap(({ content }) => content).forEach((block) => (block.cache_control = {})),
    ],
  ],
  gemini: [
    ["a call has no signature", (body) => delete body.contents[1].parts[1].thoughtSignature],
    ["results do not match", (body) => body.contents[2].parts.pop()],
    ["differ in name", (body) => (body.contents[2].parts[0].functionResponse.name = "other")],
    ["bad functionResponse part", (body) => (body.contents[2].parts[0].functionResponse.response = [1])],
    ["bad tool name", (body) => (body.tools[0].functionDeclarations[0].name = "1st")],
    ["unknown key model", (body) => (body.model = "gemini")],
  ],
  bedrock: [
    ["calls need a toolConfig", (body) => delete body.toolConfig],
    ["roles do not alternate", (body) => body.messages.unshift(body.messages[0])],
    ["bad toolResult block", (body) => (body.messages[2].content[0].toolResult.content = [{ text: "" }])],
    ["a description is empty", (body) => (body.toolConfig.tools[0].toolSpec.description = "")],
    ["more than four", (body) => body.system.push(point, point, point, point, point)],
    ["no text beside results", (body) => body.messages[2].content.push({ text: "And" }), LLAMA],
    ["takes no cache marks", (body) => body.system.push(point), LLAMA],
  ],
};

for (const [format, cases] of Object.entries(SPOILED)) {
  t.test(`the checker of ${format} finds each fault`, async (t) => {
    for (const [fault, spoil, model = MODELS[format]] of cases) {
      const body = bodyOf(format, LOOP);
      t.strictSame(faultsIn(format, body, model), []);
      spoil(body);
      t.match(faultsIn(format, body, model).join("\n"), fault, fault);
    }
  });
}
