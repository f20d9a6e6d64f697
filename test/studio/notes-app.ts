export const definition = {
  ambient: {
    scope: {
      type: "object",
      required: ["displayName", "plan", "workspaceId"],
      properties: {
        displayName: { type: "string" },
        plan: { enum: ["solo", "teams"] },
        workspaceId: { type: ["string", "null"] },
        seats: { type: "integer", minimum: 1 },
      },
    },
    sections: [{ id: "identity", text: "You are helping {{ scope.displayName }}." }],
  },
  state: { profile: { render: "Answer in a {{ value.style }} style.", budgetTokens: 40 } },
  tools: {
    search_notes: {
      description: "Find the user's notes.",
      inputSchema: { type: "object", properties: { query: { type: "string" } } },
    },
  },
  agents: {
    assistant: {
      prompt: "Keep the user's notes in order.",
      skills: ["Quote dates exactly as the notes give them."],
      tools: ["search_notes"],
      state: ["profile"],
    },
  },
};

export const scope = { displayName: "Ada", plan: "solo", workspaceId: null };

export const toolRound = [
  { role: "assistant", toolCalls: [{ id: "call_1", name: "search_notes", arguments: '{"query":"Lisbon"}' }] },
  { role: "tool", toolCallId: "call_1", content: "Book the tram tour." },
];

export const withPrompt = (prompt) => ({
  ...definition,
  agents: { assistant: { ...definition.agents.assistant, prompt } },
});

export const chat = (length) =>
  Array.from({ length }, (_, index) => ({
    role: index % 2 === 0 ? "user" : "assistant",
    content: `Message number ${index + 1} of the chat.`,
  }));

/** The body of a call that must succeed. */
export async function must(call) {
  const { status, body, text } = await call;
  if (status >= 300) throw new Error(`Setting up failed with ${status}: ${text}`);
  return body;
}

export const register = (service, given = definition) => must(service.put("/apps/default", given));

export const runTurn = (service, fields = {}) =>
  must(service.post("/turns", { agent: "assistant", scope, brief: "What did I note?", ...fields }));
