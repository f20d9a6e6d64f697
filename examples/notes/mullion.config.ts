import { defineApp } from "mullion";
import { z } from "zod";
import { SaveNote, SearchNotes, type Note } from "./notebook.js";

export default defineApp({
  ambient: {
    scope: z.object({
      displayName: z.string(),
      plan: z.enum(["solo", "teams"]),
      workspaceId: z.string().nullable(),
    }),
    private: ["workspaceId"],
    sections: ({ scope }) => [
      { id: "identity", text: `You are helping ${scope.displayName}.` },
      {
        id: "tenancy",
        text: scope.workspaceId
          ? `This chat is in a workspace on the ${scope.plan} plan.`
          : "This is a personal chat, outside any workspace.",
      },
    ],
  },
  state: {
    profile: {
      schema: z.object({ style: z.enum(["brief", "thorough"]) }),
      render: ({ value }) => `Answer in a ${value.style} style.`,
    },
  },
  tools: {
    save_note: { description: "Save a note.", inputSchema: SaveNote },
    search_notes: {
      description: "Find the user's notes.",
      inputSchema: SearchNotes,
      view: ({ value }: { value: { hits: Note[] } }) =>
        value.hits.map(({ text }) => `- ${text}`).join("\n") || "No notes found.",
      budgetTokens: 2000,
    },
  },
  defaults: { format: "openai-chat", model: "gpt-4o", folding: {}, budget: { recallTokens: 500 } },
  agents: {
    assistant: {
      prompt: "Keep the user's notes in order. Search them before you answer from them.",
      skills: ["Quote dates exactly as the notes give them."],
      tools: ["save_note", "search_notes"],
      state: ["profile"],
    },
  },
});
