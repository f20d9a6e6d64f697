import type { Scenario } from "../caller.js";
import { codingSession, supportConversations } from "./conversations.js";
import { KNOWN_FAULTS } from "./known-faults.js";
import { oddMessages, realTools } from "./messages-and-tools.js";
import { refusals } from "./refusals.js";
import { memory, sections } from "./sections.js";

/** Each has apps of its own, so any can run alone. */
export const SCENARIOS: Readonly<Record<string, Scenario>> = {
  airline: supportConversations("airline"),
  retail: supportConversations("retail"),
  coding: codingSession,
  sections,
  memory,
  tools: realTools,
  messages: oddMessages,
  refusals,
  ...KNOWN_FAULTS,
};
