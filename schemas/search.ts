import { z } from "zod";
import { Name, pageOf, PageQuery, Time } from "./common.js";

export const SearchQuery = PageQuery.extend({
  q: z.string().min(1).max(4000).describe('Words to find, and any date, such as "last week".'),
  version: Name.optional().describe("The label or version whose tool views apply. `live` unless given."),
  now: Time.optional().describe("What dates in `q` are relative to. The server's clock unless given."),
  timeZone: Name.optional().describe("An IANA name. UTC unless given."),
});

export const SearchHit = z
  .object({
    session: z.string(),
    seq: z.int(),
    role: z.enum(["user", "assistant", "tool"]),
    name: z.string().optional().describe("The speaker's name, or the tool's."),
    text: z.string().describe("A very long message is given as a passage, and a result through its view."),
    createdAt: Time.optional().describe("Absent for a message from a release that stored no times."),
    score: z.number().describe("Comparable only within one search."),
  })
  .meta({ id: "SearchHit" });

export const SearchPage = pageOf(SearchHit).meta({ id: "SearchPage" });

export type SearchQuery = z.infer<typeof SearchQuery>;
export type SearchHit = z.infer<typeof SearchHit>;
