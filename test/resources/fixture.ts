import { setTimeout as sleep } from "node:timers/promises";
import { startService } from "../support/service.js";

export const SHOP = {
  ambient: {
    scope: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
    sections: [{ id: "identity", text: "You are helping {{ scope.name }}." }],
  },
  state: {
    profile: {
      schema: {
        type: "object",
        properties: { style: { type: "string" }, units: { type: "string", default: "metric" } },
      },
      render: "Answer in a {{ value.style }} style, in {{ value.units }} units.",
    },
    scratch: { render: "Noted: {{ value }}" },
  },
  tools: { find_order: { description: "Find an order.", inputSchema: { type: "object" } } },
  skills: { refunds: { description: "Handle refunds.", instructions: "Refund within 30 days." } },
  agents: {
    clerk: {
      prompt: "Answer in English.",
      tools: ["find_order"],
      state: ["profile", "scratch"],
      offerSkills: ["refunds"],
    },
    porter: { prompt: "Carry parcels." },
  },
};

/** `SHOP`, with some of its clerk's fields replaced. */
export function withClerk(fields) {
  return { ...SHOP, agents: { ...SHOP.agents, clerk: { ...SHOP.agents.clerk, ...fields } } };
}

/** The service with `SHOP` registered as the app `shop`. Its `turn` opens one for the clerk. */
export async function startShop(t, options = {}) {
  const service = await startService(t, options);
  const { version } = bodyOf(await service.put("/apps/shop", SHOP), 200);
  const turn = async (fields = {}) => {
    const request = { app: "shop", agent: "clerk", scope: { name: "Ada" }, brief: "Hello", ...fields };
    return bodyOf(await service.post("/turns", request), 201);
  };
  const finish = async ({ id }, content = "Done.") =>
    bodyOf(await service.post(`/turns/${id}/finish`, { messages: [{ role: "assistant", content }] }), 200);

  /** Every item of a list, by following its cursors. */
  const listAll = async (url) => {
    const items = [];
    for (let cursor = ""; cursor !== null;) {
      const page = bodyOf(await service.get(`${url}${url.includes("?") ? "&" : "?"}cursor=${cursor}`), 200);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  };
  return { ...service, version, turn, finish, listAll };
}

export function bodyOf(reply, status) {
  if (reply.status !== status) throw new Error(`Expected ${status}, got ${reply.status}: ${reply.text}`);
  return reply.body;
}

/** Alternating user and assistant messages, numbered from 1. */
export function chatter(length, words = "") {
  return Array.from({ length }, (_, at) => ({
    role: at % 2 === 0 ? "user" : "assistant",
    content: `Message ${at + 1}.${words}`,
  }));
}

/** How many times other work got the thread while `work` ran. */
export async function turnsOfTheLoop(work) {
  let [count, running] = [0, true];
  const tick = () => running && setImmediate(() => (count++, tick()));
  tick();
  await work();
  running = false;
  return count;
}

export async function until(holds) {
  while (!(await holds())) await sleep(5);
}
