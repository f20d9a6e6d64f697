import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { json } from "node:stream/consumers";
import { faultsIn } from "../support/provider-rules.js";
import { MODELS } from "./samples.js";

export const ANSWER = "Two notes.";
export const BILLED = 900;
export const signatureOf = (format) => btoa(`signed by ${format}`);

const input = { query: "tea" };
const text = JSON.stringify(input);

/** Each provider's response: a signed call to the tool `name`, or else the answer. */
const RESPONSES = {
  "openai-chat": (name) => {
    const tool_calls = [{ id: "call_1", type: "function", function: { name, arguments: text } }];
    const said = name ? { content: null, tool_calls } : { content: ANSWER };
    const message = { role: "assistant", refusal: null, annotations: [], ...said };
    return { object: "chat.completion", choices: [{ index: 0, message }], usage: { prompt_tokens: BILLED } };
  },
  "openai-responses": (name, signature) => {
    const content = [{ type: "output_text", text: ANSWER, annotations: [], logprobs: [] }];
    const output = name
      ? [
          { type: "reasoning", id: "rs_1", summary: [], encrypted_content: signature },
          {
            type: "function_call",
            id: "fc_1",
            call_id: "call_1",
            name,
            arguments: text,
            status: "completed",
          },
        ]
      : [{ type: "message", id: "msg_1", role: "assistant", status: "completed", content }];
    return { object: "response", output, usage: { input_tokens: BILLED } };
  },
  anthropic: (name, signature) => {
    const content = name
      ? [
          { type: "thinking", thinking: "Hm.", signature },
          { type: "tool_use", id: "toolu_1", name, input, caller: { type: "direct" } },
        ]
      : [{ type: "text", text: ANSWER, citations: null }];
    return { id: "msg_1", type: "message", role: "assistant", content, usage: { input_tokens: BILLED } };
  },
  gemini: (name, thoughtSignature) => {
    const parts = [name ? { functionCall: { name, args: input }, thoughtSignature } : { text: ANSWER }];
    return {
      candidates: [{ content: { role: "model", parts } }],
      usageMetadata: { promptTokenCount: BILLED },
    };
  },
  bedrock: (name, redactedContent) => {
    const content = name
      ? [{ reasoningContent: { redactedContent } }, { toolUse: { toolUseId: "tooluse_1", name, input } }]
      : [{ text: ANSWER }];
    return { output: { message: { role: "assistant", content } }, usage: { inputTokens: BILLED } };
  },
};

function firstToolOf(body) {
  const [tool] = body.tools ?? body.toolConfig.tools;
  return (tool.function ?? tool.functionDeclarations?.[0] ?? tool.toolSpec ?? tool).name;
}

/** A provider on loopback that refuses what breaks its rules, calls the first tool `calls` times, then answers. */
export async function mockProvider(t, format, calls) {
  const bodies = [];
  // The AWS SDK speaks HTTP/2 to Bedrock.
  const server = (format === "bedrock" ? createHttp2Server : createServer)(async (request, response) => {
    const body = await json(request);
    const faults = faultsIn(format, body, MODELS[format]);
    const tool = bodies.push(body) <= calls ? firstToolOf(body) : undefined;
    const reply =
      faults.length > 0 ? { message: faults.join("; ") } : RESPONSES[format](tool, signatureOf(format));
    response.writeHead(faults.length > 0 ? 400 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => {
    server.close();
    server.closeAllConnections?.();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}
