import { keyOf } from "./meaning.js";
import { type MessageEntry, RESULT } from "./message-entry.js";
import { TermIndex } from "./term-index.js";

/** Messages that follow each other in one session, as the store's index holds them. */
export interface IndexBlock {
  /** Blocks come in the order of this, then of `firstSeq`. */
  readonly revision: number;
  readonly firstSeq: number;
  readonly sessionId: string;
  readonly session: string;
  /** How often the session had been edited. A block replaces what one with fewer has from its `firstSeq` on. */
  readonly edits: number;
  readonly storedAt: number;
  /** A list of `[createdAt, entry]`. */
  readonly json: string;
}

/** A block in the index: its messages have the numbers from `first` up to `end`. */
export interface Run extends Omit<IndexBlock, "json"> {
  readonly first: number;
  readonly end: number;
}

/** Which messages a search may see. */
export interface Reach {
  readonly revision: number;
  readonly storedBefore?: number;
  /** The session that is asking, and its length as the asker sees it. */
  readonly own?: { readonly sessionId: string; readonly length: number };
  readonly onlyOwn?: boolean;
}

const BYTES_OF_A_MESSAGE = 90;
const BYTES_OF_A_RUN = 300;

/**
 * All that a subject's sessions have ever held, but for deleted ones. It only grows, so it also tells what they
 * held at an earlier revision. Each list has one item for each message, by its number.
 */
export class MessageIndex {
  readonly terms = new TermIndex();
  readonly kinds: MessageEntry[0][] = [];
  readonly tokens: number[] = [];
  readonly prints: number[] = [];
  /** Of its text in its session, since its vectors go with that session. */
  readonly keys: number[] = [];
  /** NaN for a message with no time. */
  readonly times: number[] = [];
  /** The message before it in its session that says something, or -1. */
  readonly previous: number[] = [];
  /** The messages of each speaker who has a name, by the terms of that name. */
  readonly speakers = new Map<string, number[]>();
  readonly runs: Run[] = [];
  /** Each session's runs, by edit and then by `seq`. */
  private readonly sessions = new Map<string, Run[]>();

  /** It holds for as long as the store's index has this epoch. */
  constructor(readonly epoch?: string) {}

  get bytes(): number {
    return this.terms.bytes + BYTES_OF_A_MESSAGE * this.terms.size + BYTES_OF_A_RUN * this.runs.length;
  }

  /** A block that it has already is ignored, so two turns can bring it up to date at once. */
  add({ revision, firstSeq, sessionId, session, edits, storedAt, json }: IndexBlock): void {
    const last = this.runs.at(-1);
    if (last && (revision - last.revision || firstSeq - last.firstSeq) <= 0) return;
    const messages = JSON.parse(json) as [number | null, MessageEntry][];
    const runs = this.sessions.get(sessionId) ?? [];
    const place = runs.findLastIndex((run) => (run.edits - edits || run.firstSeq - firstSeq) < 0) + 1;
    const earlier = runs.findLast((run, at) => at < place && run.firstSeq < firstSeq);
    let before = earlier ? Math.min(earlier.first + firstSeq - earlier.firstSeq, earlier.end) - 1 : -1;

    const [first, ofSession] = [this.terms.size, keyOf(sessionId)];
    for (const [createdAt, [kind, tokens, print, speaker, terms]] of messages) {
      this.previous.push(before < 0 || this.says(before) ? before : (this.previous[before] as number));
      before = this.terms.addTerms(terms.split(" "), tokens);
      this.kinds.push(kind);
      this.tokens.push(tokens);
      this.prints.push(print);
      this.keys.push(print ^ ofSession);
      this.times.push(createdAt ?? Number.NaN);
      if (speaker && !this.speakers.get(speaker)?.push(before)) this.speakers.set(speaker, [before]);
    }
    const run = { revision, firstSeq, sessionId, session, edits, storedAt, first, end: this.terms.size };
    runs.splice(place, 0, run);
    this.sessions.set(sessionId, runs);
    this.runs.push(run);
  }

  /** Whether it holds what a person or the assistant said. */
  says(message: number): boolean {
    return this.kinds[message] !== RESULT && this.tokens[message] !== 0;
  }

  /** Marks the messages that are within reach, and that no edit within reach has replaced. */
  within({ revision, storedBefore = Infinity, own, onlyOwn }: Reach): Uint8Array {
    const marks = new Uint8Array(this.terms.size);
    const ownRuns = (own && this.sessions.get(own.sessionId)) ?? [];
    for (const runs of onlyOwn ? [ownRuns] : this.sessions.values()) {
      let endSeq = own && runs === ownRuns ? own.length + 1 : Infinity;
      for (let at = runs.length - 1; at >= 0; at--) {
        const run = runs[at] as Run;
        if (run.revision > revision || run.storedAt >= storedBefore) continue;
        const end = Math.min(run.end, run.first + endSeq - run.firstSeq);
        for (let message = run.first; message < end; message++) marks[message] = 1;
        endSeq = Math.min(endSeq, run.firstSeq);
      }
    }
    return marks;
  }

  /** A session's marked messages up to a `seq`, each with its own, the newest first. */
  *backwards(
    sessionId: string,
    marks: Uint8Array,
    fromSeq = Infinity,
  ): Generator<[message: number, seq: number]> {
    for (const { first, end, firstSeq } of this.sessions.get(sessionId)?.toReversed() ?? []) {
      for (let message = Math.min(end - 1, first + fromSeq - firstSeq); message >= first; message--)
        if (marks[message]) yield [message, firstSeq + message - first];
    }
  }

  placeOf(message: number): { run: Run; seq: number } {
    let [low, high] = [0, this.runs.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.runs[middle] as Run).end <= message) low = middle + 1;
      else high = middle;
    }
    const run = this.runs[low] as Run;
    return { run, seq: run.firstSeq + message - run.first };
  }
}
