import { listOf, mapOf } from "../rig/random.ts";

export const DEFINITION = {
  ambient: {
    scope: {
      type: "object",
      properties: {
        name: { type: "string" },
        code: { type: "string", pattern: "^(a+)+$" },
        ahead: { type: "string", pattern: "^(?=(a+)+$)a" },
        set: { type: "array", uniqueItems: true },
        rounds: { type: "array" },
      },
    },
    sections: [
      { id: "name", text: "{{ scope.name }}" },
      {
        id: "loop",
        text: "{% for a in scope.rounds %}{% for b in scope.rounds %}{% for c in scope.rounds %}{% endfor %}{% endfor %}{% endfor %}",
      },
    ],
  },
  state: { notes: { render: "{{ value }}" } },
  tools: { find: {}, list: { view: "{{ value.rows | size }} rows" } },
  agents: { helper: { prompt: "Help with $ARGUMENTS.", tools: ["find", "list"], state: ["notes"] } },
};

const twiceTheNext = (index) => ({ allOf: listOf(2, () => ({ $ref: `#/$defs/k${index + 1}` })) });
/** A short schema that has a trillion subschemas once its references are followed. */
export const DOUBLING = { $ref: "#/$defs/k0", $defs: { ...mapOf(40, twiceTheNext), k40: {} } };

export const TURN = { agent: "helper", scope: {}, brief: "What did I note about Lisbon?" };
export const WIDE = { format: "openai-chat", budget: { contextTokens: 100_000_000 } };

export const turn = (fields) => ["POST", "/turns", { ...TURN, ...fields }];

export const toolRound = (content, name = "find", id = "call") => [
  { role: "assistant", toolCalls: [{ id, name, arguments: "{}" }] },
  { role: "tool", toolCallId: id, content },
];

/** Registers the app, and runs a few turns so that the tokenizer is loaded and the code is warm. */
export async function warmUp(server) {
  await server.must("PUT", "/apps/default", DEFINITION);
  for (let round = 0; round < 10; round++) {
    const { id } = await server.must(...turn({ session: "warm", format: "openai-chat" }));
    await server.must("POST", `/turns/${id}/steps`, { messages: toolRound("Nothing.") });
    await server.must("POST", `/turns/${id}/finish`, {});
  }
}

/** A request with its body in bytes, so that sending it costs the sender little. */
export const encoded = ([method, path, body]) => [
  method,
  path,
  body === undefined ? undefined : Buffer.from(typeof body === "string" ? body : JSON.stringify(body)),
];

export const outcomeOf = (answer) => (answer.status < 300 ? "served" : answer.body.defect);
