// Each client runs one streamed tool loop as its own manual shows it, and gives the text of the answer. Only
// the base URL, the key and the headers are set for the gateway.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIProvider, Runner, tool as agentTool } from "@openai/agents";
import { stepCountIs, streamText } from "ai";
import OpenAI from "openai";
import { z } from "zod";

const [SYSTEM, BRIEF] = ["Be brief.", "Weather in Oslo?"];
const about = { name: "weather", description: "The weather in a city" };
const schema = z.object({ city: z.string() });
const parameters = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const weather = ({ city }) => `Snow in ${city}`;
const openAi = ({ baseURL, apiKey, headers }) => new OpenAI({ baseURL, apiKey, defaultHeaders: headers });

async function withAiSdk(model) {
  const tools = { weather: { description: about.description, inputSchema: schema, execute: weather } };
  return streamText({ model, system: SYSTEM, prompt: BRIEF, tools, stopWhen: stepCountIs(3) }).text;
}

const CLIENTS = {
  "openai, Chat": (target) =>
    openAi(target)
      .chat.completions.runTools({
        model: "gpt-4o",
        stream: true,
        messages: [
          { role: "system", content: SYSTEM },
          { role: "user", content: BRIEF },
        ],
        tools: [
          { type: "function", function: { ...about, parameters, parse: JSON.parse, function: weather } },
        ],
      })
      .finalContent(),

  async "openai, Responses"(target) {
    const input = [{ role: "user", content: BRIEF }];
    const body = {
      model: "gpt-4o",
      instructions: SYSTEM,
      input,
      tools: [{ type: "function", ...about, parameters }],
    };
    const ask = () => openAi(target).responses.stream(body).finalResponse();
    const [call] = (await ask()).output;
    input.push(call, {
      type: "function_call_output",
      call_id: call.call_id,
      output: weather(JSON.parse(call.arguments)),
    });
    return (await ask()).output[0].content[0].text;
  },

  async "@anthropic-ai/sdk"({ baseURL, apiKey, headers }) {
    const client = new Anthropic({ baseURL, apiKey, defaultHeaders: headers });
    const messages = [{ role: "user", content: BRIEF }];
    const body = {
      model: "claude-haiku-4-5",
      max_tokens: 500,
      system: SYSTEM,
      tools: [{ ...about, input_schema: parameters }],
    };
    const ask = () => client.messages.stream({ ...body, messages }).finalMessage();
    const { content } = await ask();
    const result = { type: "tool_result", tool_use_id: content[0].id, content: weather(content[0].input) };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });
    return (await ask()).content[0].text;
  },

  async "@google/genai"({ baseURL, apiKey, headers }) {
    const tools = [{ functionDeclarations: [{ ...about, parametersJsonSchema: parameters }] }];
    const chat = new GoogleGenAI({ apiKey, httpOptions: { baseUrl: baseURL, headers } }).chats.create({
      model: "gemini-2.5-flash",
      config: { systemInstruction: SYSTEM, tools },
    });
    const ask = async (message) => {
      const chunks = [];
      for await (const chunk of await chat.sendMessageStream({ message })) chunks.push(chunk);
      return chunks;
    };
    const [{ name, args }] = (await ask(BRIEF))[0].functionCalls;
    const chunks = await ask({ functionResponse: { name, response: { output: weather(args) } } });
    return chunks.map(({ text }) => text).join("");
  },

  "the AI SDK, Responses": (target) => withAiSdk(createOpenAI(target)("gpt-4o")),
  "the AI SDK, Chat": (target) => withAiSdk(createOpenAI(target).chat("gpt-4o")),
  "the AI SDK, Anthropic": (target) =>
    withAiSdk(createAnthropic({ ...target, baseURL: `${target.baseURL}/v1` })("claude-haiku-4-5")),
  "the AI SDK, Gemini": (target) =>
    withAiSdk(
      createGoogleGenerativeAI({ ...target, baseURL: `${target.baseURL}/v1beta` })("gemini-2.5-flash"),
    ),

  async "the OpenAI Agents SDK"(target) {
    const tools = [agentTool({ ...about, parameters: schema, execute: weather })];
    const agent = new Agent({ name: "Guide", model: "gpt-4o", instructions: SYSTEM, tools });
    const modelProvider = new OpenAIProvider({ openAIClient: openAi(target) });
    const run = await new Runner({ modelProvider, tracingDisabled: true }).run(agent, BRIEF, {
      stream: true,
    });
    await run.completed;
    return run.finalOutput;
  },

  async LangChain({ baseURL, apiKey, headers }) {
    const tool = langChainTool(weather, { ...about, schema });
    const configuration = { baseURL, defaultHeaders: headers };
    const model = new ChatOpenAI({ model: "gpt-4o", apiKey, configuration }).bindTools([tool]);
    const messages = [new SystemMessage(SYSTEM), new HumanMessage(BRIEF)];
    // With `streaming: true`, `invoke` would download a tokenizer to estimate usage.
    const ask = async () => {
      let reply;
      for await (const chunk of await model.stream(messages)) reply = reply?.concat(chunk) ?? chunk;
      return reply;
    };
    const reply = await ask();
    messages.push(reply, await tool.invoke(reply.tool_calls[0]));
    return (await ask()).text;
  },
};

const [baseURL, apiKey] = process.argv.slice(2);
const { fetch } = globalThis;
globalThis.fetch = (target, init) => {
  const url = String(target.url ?? target);
  if (url.startsWith(baseURL)) return fetch(target, init);
  console.error(`A client tried to reach ${url}, and may reach only the gateway.`);
  return process.exit(1);
};

const answers = {};
for (const [name, run] of Object.entries(CLIENTS)) {
  const headers = { "Mullion-Session": name };
  answers[name] = await run({ baseURL, apiKey, headers }).catch(String);
}
console.log(JSON.stringify(answers));
