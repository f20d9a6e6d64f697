// Registers an app, runs a tool loop, reads the window back and handles a refusal. See docs/api.md.
import createClient from "openapi-fetch";
import type { components, paths } from "./mullion-api.js";

const client = createClient<paths>({
  baseUrl: process.env.MULLION_URL,
  headers: { authorization: `Bearer ${process.env.MULLION_KEY}` },
});

async function must<T>(call: Promise<{ data?: T; error?: components["schemas"]["Problem"] }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

await must(
  client.PUT("/apps/{app}", {
    params: { path: { app: "weather" } },
    body: {
      ambient: {
        scope: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
        sections: [{ id: "place", text: "The user is in {{ scope.city }}." }],
      },
      tools: { forecast: { description: "Today's weather.", inputSchema: { type: "object" } } },
      agents: { guide: { prompt: "Advise on clothes.", tools: ["forecast"] } },
    },
  }),
);

const guide = { app: "weather", agent: "guide", format: "openai-chat", model: "gpt-4o" } as const;
const turn = await must(
  client.POST("/turns", {
    body: { ...guide, session: "chat", scope: { city: "Tromsø" }, brief: "Do I need a coat?" },
  }),
);
console.log("tool:", turn.tools[0]?.name);

// Send turn.request to the model. Suppose that it calls the tool.
const params = { path: { id: turn.id } };
const step = await must(
  client.POST("/turns/{id}/steps", {
    params,
    body: {
      messages: [
        { role: "assistant", toolCalls: [{ id: "call_1", name: "forecast", arguments: "{}" }] },
        { role: "tool", toolCallId: "call_1", content: "Snow" },
      ],
    },
  }),
);
const { messages } = step.request as { messages: { content: string }[] };
console.log("result:", messages.at(-1)?.content);

const finished = await must(
  client.POST("/turns/{id}/finish", { params, body: { messages: [{ role: "assistant", content: "Yes." }] } }),
);
console.log("stored:", finished.appended);

const recorded = await must(client.GET("/turns/{id}", { params }));
console.log("section:", recorded.sections.find(({ id }) => id === "sys.place")?.text);
console.log("tokens:", recorded.receipt.inputTokens);

const { error } = await client.POST("/turns", { body: { ...guide, scope: { city: 7 }, brief: "Hi" } });
console.log("refused:", error?.defect, error?.issues?.[0]?.path);
