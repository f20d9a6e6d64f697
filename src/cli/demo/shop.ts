// The demo's app: a made-up shop, and what its made-up customers say.
import type { Definition } from "../../../schemas/definition.js";

const byOrder = { type: "object", required: ["order"], properties: { order: { type: "string" } } };

const TOOLS = {
  find_order: { description: "Look up an order: its items, status and dates.", inputSchema: byOrder },
  track_parcel: { description: "Get the carrier's latest scan of an order's parcel.", inputSchema: byOrder },
  refund_order: { description: "Refund an order that arrived damaged or late.", inputSchema: byOrder },
  pause_subscription: { description: "Pause a subscription to coffee beans, as for a holiday." },
  check_stock: { description: "Say how much of a product is in stock." },
  read_ledger: { description: "Read the warehouse ledger's lines for one order.", inputSchema: byOrder },
};

// Long enough that the provider would cache the prompt.
const DELIVERY_TIMES = Array.from(
  { length: 30 },
  (_, n) =>
    `Zone ${n + 1}: parcels take ${1 + (n % 4)} to ${3 + (n % 4)} working days, and postage is ${3 + (n % 5)}.50.`,
).join("\n");

/** The week starts on the first version, and moves to the second, which has the cache layout. */
export function shop(version: 1 | 2): Definition {
  const support =
    "Settle questions about orders and deliveries. Look an order up before you say anything about it.";
  return {
    ambient: {
      scope: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
      sections: [{ id: "identity", text: "You are helping {{ scope.name }}." }],
    },
    workspace: { identity: "You work for Kestrel Coffee, a shop that sells beans and grinders." },
    tools: TOOLS,
    defaults: { conversation: "messages", format: "openai-chat", model: "gpt-4o" },
    agents: {
      support: {
        prompt: version === 1 ? support : `${support} Answer in three sentences at most.`,
        skills: [DELIVERY_TIMES],
        tools: ["find_order"],
        offerTools: ["track_parcel", "refund_order", "pause_subscription", "check_stock"],
        layout: version === 1 ? "system" : "cache",
        format: "anthropic",
        model: "claude-sonnet-4-5",
        budget: { recallTokens: 300 },
      },
      barista: {
        prompt: "Advise on brewing, from the guides that come with the question.",
        tools: ["check_stock", "find_order", "track_parcel"],
        budget: { contextTokens: 2400, outputTokens: 500 },
      },
      auditor: {
        prompt: "Check each order against the warehouse ledger, and report those that differ.",
        tools: ["read_ledger"],
        layout: "cache",
        model: "gpt-4o-mini",
        folding: { afterTokens: 3000 },
        builtins: ["read_result"],
        budget: { contextTokens: 16_000, outputTokens: 1000 },
      },
    },
  };
}

export const CUSTOMERS = [
  { name: "Customer A", remembered: "Brews with a moka pot, and likes dark roasts." },
  { name: "Customer B", remembered: "Has a subscription: two bags every four weeks." },
  { name: "Customer C", remembered: "Parcels should be left with the neighbour." },
  { name: "Customer D", remembered: "Bought the hand grinder in spring." },
  { name: "Customer E", remembered: "Drinks only decaffeinated coffee." },
];

/** `#` stands for an order's number. */
export const SUPPORT = [
  {
    brief: "Where is my order #?",
    tool: "find_order",
    result: "#: two bags of beans. Sent on Monday.",
    answer: "Order # left us on Monday and should reach you tomorrow.",
  },
  {
    brief: "The parcel still has not come. Can you track it?",
    tool: "track_parcel",
    result: "Last scan: the local depot, at 06:10.",
    answer: "It reached your local depot this morning, so it is out for delivery today.",
  },
  {
    brief: "One bag in order # arrived torn. I would like a refund.",
    tool: "refund_order",
    result: "Refunded 9.50 to the original card.",
    answer: "I am sorry about the torn bag. I have refunded 9.50 to your card.",
  },
  {
    brief: "Please pause my subscription, as I am on holiday next month.",
    tool: "pause_subscription",
    result: "Paused for four weeks.",
    answer: "Your subscription is paused for four weeks, and starts again by itself.",
  },
  {
    brief: "Is the decaffeinated roast in stock?",
    tool: "check_stock",
    result: "14 bags.",
    answer: "Yes, we have 14 bags of it.",
  },
];

export const BREWING = [
  {
    brief: "Why is my filter coffee sour?",
    guide: "Filter",
    answer: "It is under-extracted. Grind finer, and use water just off the boil.",
  },
  {
    brief: "How fine should I grind for a moka pot?",
    guide: "Moka pot",
    answer: "A little coarser than for espresso, like table salt.",
  },
  {
    brief: "How long should cold brew steep?",
    guide: "Cold brew",
    answer: "About sixteen hours in the fridge, with a coarse grind.",
  },
];

export function guideTo(method: string, steps: number): { title: string; text: string } {
  const line = (_: unknown, n: number) =>
    `Trial ${n + 1}: ${14 + (n % 5)} g of coffee at grind ${8 + (n % 13)}, for ${120 + n * 5} seconds.`;
  return { title: `${method} guide`, text: Array.from({ length: steps }, line).join("\n") };
}

export function ledgerOf(order: number): string {
  const line = (_: unknown, n: number) =>
    `K-${order}, line ${n + 1}: bin ${(order * 7 + n) % 40}, ${1 + (n % 3)} picked, packed and weighed.`;
  return Array.from({ length: 12 + (order % 17) }, line).join("\n");
}
