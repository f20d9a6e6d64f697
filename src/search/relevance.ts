import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { MemoryEntry } from "../core/memory.js";
import { paced, runWhole, type Pausable } from "../base/pace.js";

const CHARS_INDEXED = 8000;
const CHARS_OF_BRIEF = 2000;

// The search rewards each word of the brief that matches, so words that match everything are left out.
const COMMON_WORDS = new Set(
  (
    "a about am an and any are as at be but by can could did do does for from had has have how i if in is it " +
    "its me my of on or our please s should so t that the their them there they this to us was we were what " +
    "when where which who why will with would you your"
  ).split(" "),
);

const WORD = /[\p{L}\p{N}\p{M}]{1,200}/gu;
const WRITTEN_WITHOUT_SPACES =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const words = new Intl.Segmenter("en", { granularity: "word" });

/** Ranks memory entries against a brief with BM25. */
export class Relevance {
  private readonly index = new MiniSearch<{ id: number; text: string }>({
    fields: ["text"],
    tokenize,
    processTerm,
  });
  private indexed = 0;

  constructor(private readonly entries: readonly MemoryEntry[]) {}

  /** Builds the index without holding up other requests. Otherwise the first search builds it. */
  async prepare(): Promise<void> {
    await paced(this.indexTheRest());
  }

  scores(brief: string): Map<MemoryEntry, number> {
    runWhole(this.indexTheRest());
    // What a long message asks is at its start or its end.
    const asked =
      brief.length > 2 * CHARS_OF_BRIEF
        ? `${brief.slice(0, CHARS_OF_BRIEF)} ${brief.slice(-CHARS_OF_BRIEF)}`
        : brief;
    const scores = new Map<MemoryEntry, number>();
    for (const { id, score } of this.index.search(asked, {
      tokenize: (text) => [...new Set(tokenize(text))],
    })) {
      const entry = this.entries[id as number];
      if (entry) scores.set(entry, score);
    }
    return scores;
  }

  private *indexTheRest(): Pausable<void> {
    for (let entry; (entry = this.entries[this.indexed]); yield) {
      this.index.add({ id: this.indexed++, text: entry.line.text.slice(0, CHARS_INDEXED) });
    }
  }
}

function tokenize(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((run) =>
    WRITTEN_WITHOUT_SPACES.test(run) ? Array.from(words.segment(run), ({ segment }) => segment) : run,
  );
}

function processTerm(term: string): string | null {
  const word = term
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
  return COMMON_WORDS.has(word) ? null : stemmer(word);
}
