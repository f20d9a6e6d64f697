import { mockUpstream, sendJson } from "../upstream/mock-upstream.js";

/** An OpenAI-compatible endpoint on loopback. Each of `replies` answers one call: a message, or a handler. */
export async function mockModel(t, replies) {
  const { url, calls } = await mockUpstream(t, (response, _call, index) => {
    const reply = replies[index];
    if (typeof reply === "function") return reply(response);
    const usage = { prompt_tokens: 200, completion_tokens: 9 };
    sendJson(response, { choices: [{ message: { role: "assistant", ...reply } }], usage });
  });
  return { url: `${url}/v1`, calls };
}

export const searchCall = {
  content: null,
  tool_calls: [
    { id: "call_1", type: "function", function: { name: "search_notes", arguments: '{"query":"Lisbon"}' } },
  ],
};
