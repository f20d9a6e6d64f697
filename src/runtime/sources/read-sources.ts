import { paced } from "../../base/pace.js";
import { parseTrace } from "../../records/window-record.js";
import type { Sources, StoredSession } from "../../store/store.js";
import type { Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";
import { type LastWindow, lastWindows } from "./last-window.js";
import { copyOf, type SessionCopy, summaryOf } from "./session-copy.js";
import { grownTo, NO_CONVERSATION, TOKENS_A_READ } from "./session-reader.js";
import { entriesAt, SubjectEntries } from "./subject-entries.js";

export interface StoredSources {
  readonly session?: StoredSession;
  readonly copy?: SessionCopy;
  /** How many of its messages this process had to read. */
  readonly newMessages?: number;
  readonly lastWindow?: LastWindow;
  readonly hadNews?: boolean;
  readonly failedJobs?: Sources["failedJobs"];
  readonly entries: SubjectEntries;
}

/**
 * An opening's one read, which reaches `tokens` back into the session. The store sends only what is newer than
 * this process's caches.
 */
export async function readSources(runtime: Runtime, owner: Owner, tokens: number): Promise<StoredSources> {
  const { app, session, subject } = owner;
  if (session === undefined && subject === undefined) return { entries: SubjectEntries.NONE };
  const known = copyOf(runtime, owner);
  const written = session === undefined ? undefined : lastWindows(runtime, owner).get("");
  const subjects = runtime.caches.of<SubjectEntries>("subject", { app, subject });
  let entries = subjects.get("");

  const read = await runtime.store.turns.readSources({
    app,
    session,
    subject,
    tokens: Math.min(tokens, TOKENS_A_READ),
    have: known && {
      sessionId: known.id,
      edits: known.edits,
      length: known.length,
      summaryRevision: known.summary?.revision ?? 0,
    },
    haveWindow: written,
    haveSubject: entries?.subject,
    expectsNoNews: session === undefined ? entries !== undefined : written?.hadNews === false,
  });

  if (read.subject && (read.entries || read.changes)) {
    entries = await entriesAt(runtime, read.subject, read, entries);
    subjects.set("", entries, 1000 + entries.bytes);
  }
  if (!read.subject || !entries) entries = SubjectEntries.NONE;
  if (!read.session) return { entries };

  const { id, edits, length } = read.session;
  const still = known?.id === id && known.edits === edits ? known : undefined;
  const { exchanges } = await paced(grownTo(still ?? NO_CONVERSATION, length, read.messages));
  const summary = read.summary ? summaryOf(read.summary) : still?.summary;
  const copy = { id, edits, length, exchanges, summary, heldSummary: still?.heldSummary, bytes: undefined };
  const last = read.lastWindow;
  const lastWindow = read.hasLastWindow ? written : last && { trace: parseTrace(last), ...last };
  const { failedJobs, messages } = read;
  const hadNews = written !== undefined && !read.hasNoNews;
  return {
    session: read.session,
    copy,
    newMessages: messages.length,
    lastWindow,
    hadNews,
    failedJobs,
    entries,
  };
}
