// One turn from start to finish, for the API reference.

export const TURN_REQUEST = {
  agent: "support",
  scope: { displayName: "Ada", plan: "plus" },
  subject: "ada",
  session: "chat-1",
  brief: "Where is my order?",
  format: "openai-chat",
  model: "gpt-4o",
};

export const STEP_REQUEST = {
  messages: [
    {
      role: "assistant",
      toolCalls: [{ id: "call_1", name: "find_orders", arguments: '{"limit":1}' }],
    },
    { role: "tool", toolCallId: "call_1", content: '{"orders":[{"status":"shipped"}]}' },
  ],
  afterStep: 0,
};

export const FINISH_REQUEST = {
  messages: [{ role: "assistant", content: "It is on its way." }],
};

const id = "01a2ad1c-7a8c-771d-8ca2-0f694d9b0837";
const { agent, format, model, brief } = TURN_REQUEST;
const system =
  "Settle questions about orders.\n\nRules that always apply: …\n\nYou are helping Ada.\n\n" +
  "Current time: Monday 2026-05-04 09:30 UTC.";

export const TURN = {
  id,
  app: "docs-example",
  version: "7559f2667d7b64aa",
  agent,
  format,
  model,
  system,
  brief,
  tools: [],
  request: {
    model,
    messages: [
      { role: "system", content: system },
      { role: "user", content: brief },
    ],
    max_completion_tokens: 4096,
  },
  receipt: {
    sections: [
      { id: "prompt", budgetTokens: null, usedTokens: 7, fit: "kept" },
      { id: "sys.rules", budgetTokens: null, usedTokens: 72, fit: "kept" },
      { id: "sys.identity", budgetTokens: 64, usedTokens: 5, fit: "kept" },
      { id: "sys.time", budgetTokens: null, usedTokens: 17, fit: "kept" },
      { id: "user", budgetTokens: null, usedTokens: 7, fit: "kept" },
    ],
    inputTokens: 119,
    maxInputTokens: 132,
    limitTokens: 123904,
    spend: { tools: 3, system: 105, history: 0, context: 0, turn: 11 },
    calibration: 1,
    history: { kept: 0, dropped: 0 },
    cache: { reusedTokens: 0, brokenBy: null },
    warnings: [],
    repairs: [],
  },
};

export const FINISHED = { id, finishedAt: "2026-05-04T09:30:04.120Z", appended: 4, lastSeq: 4 };
