import { z } from "zod";
import { describeCatalogue, searchTools } from "../../window/catalogue/find-tools.js";
import { offersOf } from "../embeddings/corpus.js";
import { meaningOf } from "../embeddings/query-meaning.js";
import type { Builtin } from "./builtin.js";

export const findTools: Builtin<{ query: string }> = {
  description:
    "Searches for tools that are not listed here, and loads the best matches so that you can call them.",
  describeCatalogue,
  arguments: z.object({
    query: z.string().max(1000).describe("A few words for one thing that you need to do."),
  }),
  async answer({ query }, { runtime, plan: { version, agent, settings }, catalogue }) {
    if (!catalogue) return { content: "There are no other tools." };
    const meaning = meaningOf(runtime, version.app, settings.embeddings, query);
    return {
      content: searchTools(
        catalogue,
        query,
        await meaning.in(() => (agent ? [offersOf(version, agent).tools] : [])),
      ),
    };
  },
};
