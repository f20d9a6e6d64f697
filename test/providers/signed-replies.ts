import { PNG } from "./samples.js";

export const thinking = (signature) => ({ type: "thinking", thinking: "Hm.", signature });
const cited = {
  type: "web_search_result_location",
  url: "https://example.com",
  title: null,
  cited_text: "t",
  encrypted_index: "SECRET",
};

/** A reply of each provider, in an order that a message's own fields cannot hold. */
export const REPLIES = {
  "openai-chat": [
    {
      role: "assistant",
      content: null,
      reasoning_content: "SECRET",
      tool_calls: [
        {
          id: "c1",
          type: "function",
          function: { name: "find", arguments: "{}" },
          extra_content: { google: { thought_signature: "SECRET" } },
        },
      ],
    },
  ],
  "openai-responses": [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "SECRET" },
    { type: "web_search_call", id: "ws_1", status: "completed", action: { type: "search", query: "tea" } },
    {
      type: "message",
      id: "msg_1",
      role: "assistant",
      status: "completed",
      content: [
        {
          type: "output_text",
          text: "Looking.",
          annotations: [{ type: "url_citation", url: "SECRET", title: "Tea", start_index: 0, end_index: 7 }],
        },
      ],
      phase: "commentary",
    },
    { type: "reasoning", id: "rs_2", summary: [] },
    { type: "function_call", call_id: "c1", name: "find", arguments: "{}", id: "fc_1" },
  ],
  anthropic: [
    {
      role: "assistant",
      content: [
        thinking("SECRET"),
        { type: "text", text: "Searching." },
        { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "tea" } },
        { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] },
        { type: "redacted_thinking", data: "SECRET" },
        { type: "text", text: "Tea is " },
        { type: "text", text: "hot.", citations: [cited] },
        { type: "tool_use", id: "c1", name: "find", input: {} },
      ],
    },
  ],
  gemini: [
    {
      role: "model",
      parts: [
        { text: "SECRET", thought: true },
        { executableCode: { language: "PYTHON", code: "1" } },
        { inlineData: { mimeType: "image/png", data: PNG }, thoughtSignature: "SECRET1" },
        { functionCall: { id: "c1", name: "find", args: {} }, thoughtSignature: "SECRET2" },
        { text: "Looking." },
      ],
    },
  ],
  bedrock: [
    {
      role: "assistant",
      content: [
        { reasoningContent: { reasoningText: { text: "Hm.", signature: "SECRET" } } },
        { text: "Looking." },
        { reasoningContent: { redactedContent: "AQID" } },
        { toolUse: { toolUseId: "c1", name: "find", input: {} } },
      ],
    },
  ],
};
