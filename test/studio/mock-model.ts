import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** An OpenAI-compatible endpoint on loopback. Each of `replies` answers one call: a message, or a handler. */
export async function mockModel(t, replies) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const json = await text(request);
    const reply = replies[calls.length];
    calls.push({
      url: request.url,
      authorization: request.headers.authorization,
      json,
      body: JSON.parse(json),
    });
    if (typeof reply === "function") return reply(response);
    const usage = { prompt_tokens: 200, completion_tokens: 9 };
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", ...reply } }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}/v1`, calls };
}

export const searchCall = {
  content: null,
  tool_calls: [
    { id: "call_1", type: "function", function: { name: "search_notes", arguments: '{"query":"Lisbon"}' } },
  ],
};
