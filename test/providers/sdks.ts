// The lines of docs/providers.md, with each client pointed at a mock on loopback and given dummy credentials.
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";

const apiKey = "dummy";
const openAi = (baseURL) => new OpenAI({ apiKey, baseURL, maxRetries: 0 });

function decodeBytes(block) {
  const media = block.image ?? block.document ?? block.video ?? block.audio;
  if (media?.source.bytes) media.source.bytes = Buffer.from(media.source.bytes, "base64");
  const reasoning = block.reasoningContent;
  if (reasoning?.redactedContent)
    reasoning.redactedContent = Buffer.from(reasoning.redactedContent, "base64");
  block.toolResult?.content.forEach(decodeBytes);
}

/** Each sends a turn's request, and gives the reply's messages and its usage. */
export const SEND = {
  async "openai-chat"(url, { request }) {
    const { choices, usage } = await openAi(url).chat.completions.create(request);
    return { messages: [choices[0].message], inputTokens: usage.prompt_tokens };
  },

  async "openai-responses"(url, { request }) {
    const { output, usage } = await openAi(url).responses.create(request);
    return { messages: output, inputTokens: usage.input_tokens };
  },

  async anthropic(baseURL, { request }) {
    const message = await new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 0 }).messages.create(
      request,
    );
    return { messages: [message], inputTokens: message.usage.input_tokens };
  },

  async gemini(baseUrl, { model, request }) {
    const ai = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
    const { contents, generationConfig, ...config } = request;
    const response = await ai.models.generateContent({
      model,
      contents,
      config: { ...config, ...generationConfig },
    });
    return {
      messages: [response],
      inputTokens: response.usageMetadata.promptTokenCount,
    };
  },

  async bedrock(endpoint, { model, request }) {
    const credentials = { accessKeyId: apiKey, secretAccessKey: apiKey };
    const client = new BedrockRuntimeClient({
      endpoint,
      credentials,
      region: "us-east-1",
      defaultsMode: "standard",
      maxAttempts: 1,
    });
    for (const message of request.messages) message.content.forEach(decodeBytes);
    try {
      const response = await client.send(new ConverseCommand({ modelId: model, ...request }));
      return { messages: [response], inputTokens: response.usage.inputTokens };
    } finally {
      client.destroy();
    }
  },
};
