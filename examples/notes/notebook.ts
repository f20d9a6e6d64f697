import { z } from "zod";

export interface Note {
  readonly text: string;
  readonly savedAt: string;
}

export const SaveNote = z.object({ text: z.string().describe("The note, in the user's words.") });
export const SearchNotes = z.object({ query: z.string().describe("A word to look for.") });

/** The app's own data and tools. Mullion offers tools to the model; it never runs one. */
export class Notebook {
  private readonly notes: Note[] = [];

  run(tool: string, input: unknown): unknown {
    switch (tool) {
      case "save_note":
        this.notes.push({ ...SaveNote.parse(input), savedAt: new Date().toISOString() });
        return { saved: true };
      case "search_notes": {
        const query = SearchNotes.parse(input).query.toLowerCase();
        return { hits: this.notes.filter(({ text }) => text.toLowerCase().includes(query)) };
      }
      default:
        throw new Error(`There is no tool ${tool}.`);
    }
  }
}
