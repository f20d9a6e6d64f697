import { stringifyExact } from "../../src/base/json.js";
import { providerFor } from "../../src/providers/index.js";
import { findModel } from "../../src/tokens/models.js";

export const MODELS = {
  "openai-chat": "gpt-4o",
  "openai-responses": "gpt-5",
  anthropic: "claude-sonnet-4-5",
  gemini: "gemini-3-pro-preview",
  bedrock: "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
};
export const FORMATS = Object.keys(MODELS);
export const LLAMA = "us.meta.llama3-3-70b-instruct-v1:0";

export const PNG = Buffer.from("\x89PNG\r\n\x1a\n picture", "latin1").toString("base64");
export const PDF = Buffer.from("%PDF-1.7 paper").toString("base64");
export const image = { kind: "image", mediaType: "image/png", data: PNG };
export const pdf = { kind: "file", mediaType: "application/pdf", data: PDF, name: "paper.pdf" };

export const user = (content, more = {}) => ({ role: "user", content, ...more });
export const assistant = (content, more = {}) => ({ role: "assistant", content, ...more });
export const call = (id, name = "find", text = "{}") => ({ id, name, arguments: text });
export const calling = (...toolCalls) => assistant("", { toolCalls });
export const result = (toolCallId, content, more = {}) => ({ role: "tool", toolCallId, content, ...more });

export const SCHEMA = { type: "object", properties: { query: { type: "string" } } };
export const FIND = { name: "find", description: "Find notes.", inputSchema: SCHEMA };

export const modelOf = (format, name = MODELS[format]) => findModel(name, undefined, format);

/** One exchange as it goes on the wire. It is the current one, with tools, unless `options` say otherwise. */
export function write(format, messages, { model = MODELS[format], ...options } = {}) {
  const written = providerFor(format).writeMessages(messages, {
    model: modelOf(format, model),
    hasTools: true,
    current: true,
    ...options,
  });
  const json = stringifyExact(written.items);
  return {
    json,
    items: JSON.parse(json),
    repairs: written.repairs,
    codes: written.repairs.map(({ code }) => code),
  };
}

export const read = (format, ...messages) => providerFor(format).readMessages(messages, "/messages");

/** A whole body around one exchange, with the tool `find`. */
export function bodyOf(format, messages, { cache = undefined, context = undefined, tools = [FIND] } = {}) {
  const provider = providerFor(format);
  const model = modelOf(format);
  const written = write(format, messages, { context }).items;
  const items = cache ? provider.markCache(written, model) : written;
  const parts = {
    model,
    system: "Be brief.",
    tools: provider.writeTools(tools, model).items,
    messages: items,
  };
  return JSON.parse(stringifyExact(provider.writeBody({ ...parts, outputTokens: 100, cache })));
}

export const LOOP = [
  user("Any notes on tea?"),
  assistant("Looking.", { toolCalls: [call("c1", "find", '{"query":"tea"}'), call("c2")] }),
  result("c1", '{"hits":2}'),
  result("c2", "No query."),
];

/** The defect that `action` throws. */
export function defectOf(action) {
  try {
    action();
  } catch (error) {
    if (error.name === "Defect") return error;
    throw error;
  }
  throw new Error("Expected a defect.");
}
