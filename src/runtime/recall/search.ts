import type { Page } from "../../../schemas/common.js";
import type { SearchHit, SearchQuery } from "../../../schemas/search.js";
import type { SubjectParams } from "../../../schemas/subject.js";
import { paced } from "../../base/pace.js";
import { parseTime } from "../../core/time.js";
import { queryOf } from "../../search/message-query.js";
import { rankMessages } from "../../search/rank-messages.js";
import { shortlist } from "../../search/shortlist.js";
import type { Call } from "../access.js";
import { readPage, toPage } from "../cursor.js";
import { messagesOf } from "../embeddings/corpus.js";
import { meaningOf } from "../embeddings/query-meaning.js";
import type { Runtime } from "../runtime.js";
import { QUOTE_SIZES } from "./find-quotes.js";
import { readIndex } from "./read-index.js";
import { readQuotes } from "./read-quotes.js";

const MOST_HITS = 1000;
const RESULTS_LOOKED_AT = 64;

/** A subject's messages that match a query themselves, the best first. */
export async function searchSubject(
  runtime: Runtime,
  searcher: SubjectParams,
  { q, version, now, timeZone, ...page }: SearchQuery,
  call?: Call,
): Promise<Page<SearchHit>> {
  const { definition } = await runtime.versions.resolve(searcher.app, version, call);
  const { limit, after } = readPage(page, "search");
  const words = queryOf({
    text: q,
    now: now === undefined ? runtime.now() : parseTime(now, "/now"),
    timeZone,
  });
  const { index, revision: latest } = await readIndex(runtime, searcher);
  // Later pages rank the same messages as the first.
  const [from = 0, revision = latest] = after?.split(" ").map(Number) ?? [];
  const to = Math.min(from + limit, MOST_HITS);

  const within = index.within({ revision });
  const meaning = meaningOf(runtime, searcher.app, definition.defaults?.embeddings, q);
  const query = { ...words, meaning: await meaning.in(() => [messagesOf(runtime, searcher, index, within)]) };
  const ranking = await paced(rankMessages(index, within, query));
  const matching = ranking.said.map((score, message) => (ranking.matches[message] ? score : 0));
  const candidates = [
    ...shortlist(index, matching, { size: to + 1, costOf: () => 1 }),
    ...shortlist(index, ranking.results, { size: RESULTS_LOOKED_AT, costOf: () => 1 }),
  ];
  const quotes = await readQuotes(
    runtime,
    { searcher, index, within, query, definition },
    ranking,
    candidates,
    QUOTE_SIZES,
  );
  const items = quotes.sort((a, b) => b.score - a.score).slice(from, to);
  const next = quotes.length > to && to < MOST_HITS ? `${to} ${revision}` : undefined;
  return toPage(
    { items, next },
    ({ session, seq, message: { role, name, content: text }, createdAt, score }) => ({
      session,
      seq,
      role,
      name,
      text,
      createdAt: createdAt === undefined ? undefined : new Date(createdAt).toISOString(),
      score,
    }),
    "search",
  );
}
