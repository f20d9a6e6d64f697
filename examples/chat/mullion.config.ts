import { defineApp } from "mullion";

export default defineApp({
  agents: { assistant: { prompt: "You are a helpful assistant. Answer briefly." } },
  defaults: {
    format: "openai-chat",
    model: "gpt-4o-mini",
    layout: "cache",
    // Each user is a subject. Were a team one, its members would recall each other's chats.
    budget: { contextTokens: 16_000, recallTokens: 2000 },
    summarise: { upstream: "openai", format: "openai-chat", model: "gpt-4o-mini" },
  },
});
