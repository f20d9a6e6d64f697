import { notFound } from "../../core/not-found.js";
import type { StoredSession, StoredSummary, StoredWindow } from "../../store/store.js";
import { bytesOfExchange, nameKey } from "../caches.js";
import { paced, letOthersRun } from "../../base/pace.js";
import type { Runtime } from "../runtime.js";
import type { RevisedSummary } from "../../window/opening.js";
import { Tail } from "./stored-conversation.js";
import { SubjectView } from "./subject-view.js";

/** What is known of a stored session. None of it changes while the id, length and revision hold. */
export interface SessionView {
  readonly id: string;
  readonly tail: Tail;
  readonly summary?: RevisedSummary;
  /** In the cache layout: an older summary that is still in effect. */
  readonly heldSummary?: RevisedSummary;
}

export interface TurnSources {
  readonly session?: StoredSession;
  readonly view?: SessionView;
  readonly lastWindow?: StoredWindow;
  readonly subject: SubjectView;
}

export interface SourcesRequest {
  readonly app: string;
  readonly session?: string;
  readonly subject?: string;
  /** How far back the window may reach into the stored conversation. */
  readonly tokens: number;
}

// Rows are read in one stretch, so a window longer than this takes further reads.
const TOKENS_A_READ = 200_000;
const MESSAGES_A_READ = 2000;

/** A turn's one read. The store sends only what is newer than this process's caches. */
export async function readSources({ store, caches }: Runtime, request: SourcesRequest): Promise<TurnSources> {
  const { app, session, subject } = request;
  if (session === undefined && subject === undefined) return { subject: SubjectView.EMPTY };
  const known = session === undefined ? undefined : caches.sessions.get(nameKey(app, session));
  let view = subject === undefined ? undefined : caches.subjects.get(nameKey(app, subject));

  const read = await store.turns.readSources({
    app,
    session,
    subject,
    tokens: Math.min(request.tokens, TOKENS_A_READ),
    have: known && {
      sessionId: known.id,
      length: known.tail.length,
      summaryRevision: known.summary?.revision ?? 0,
    },
    haveSubject: view?.subject,
  });

  if (!read.subject || subject === undefined) {
    view = undefined;
  } else if (read.entries) {
    view = new SubjectView(read.subject, read.entries);
    caches.subjects.set(nameKey(app, subject), view, { size: 1000 + BYTES_PER_MEMORY_CHAR * view.chars });
  }
  if (!read.session) return { subject: view ?? SubjectView.EMPTY };

  const { id, length } = read.session;
  const still = known?.id === id ? known : undefined;
  const sessionView: SessionView = {
    id,
    tail: await paced((still?.tail ?? new Tail(0)).grownTo(length, read.messages)),
    summary: read.summary ? summaryOf(read.summary) : still?.summary,
    heldSummary: still?.heldSummary,
  };
  return {
    session: read.session,
    view: sessionView,
    lastWindow: read.lastWindow,
    subject: view ?? SubjectView.EMPTY,
  };
}

// The text, its JSON and its place in the search index.
const BYTES_PER_MEMORY_CHAR = 40;

// Exchanges before a window's start are kept for a window with more room, up to this many.
const SPARE_EXCHANGES = 32;

/** Keeps what a window used of its session for the next turn. */
export function keepSession(
  { caches }: Runtime,
  app: string,
  session: string,
  view: SessionView,
  fromSeq: number,
): void {
  const key = nameKey(app, session);
  const kept = caches.sessions.get(key);
  if (kept?.tail === view.tail && kept.summary === view.summary && kept.heldSummary === view.heldSummary)
    return;

  const { exchanges } = view.tail;
  const start = exchanges.findLastIndex(({ firstSeq }) => firstSeq < fromSeq) - SPARE_EXCHANGES;
  const tail = start > 0 ? new Tail(view.tail.length, exchanges.slice(start)) : view.tail;
  const summaries = (view.summary?.text.length ?? 0) + (view.heldSummary?.text.length ?? 0);
  const size = tail.exchanges.reduce(
    (sum, exchange) => sum + bytesOfExchange(exchange),
    1000 + 2 * summaries,
  );
  caches.sessions.set(key, { ...view, tail }, { size });
}

/** A stored conversation as it stood at an earlier length, with whatever of it is cached. */
export function tailAt(
  { caches }: Runtime,
  app: string,
  session: string,
  sessionId: string,
  length: number,
): Tail {
  const known = caches.sessions.get(nameKey(app, session));
  return known?.id === sessionId ? known.tail.upTo(length) : new Tail(length);
}

/** Reads about so many tokens further back. */
export async function readEarlier(
  { store }: Runtime,
  session: { name: string; id: string },
  tail: Tail,
  tokens: number,
): Promise<Tail> {
  let read = tail;
  for (let left = tokens; left > 0 && read.fromSeq > 1; left -= TOKENS_A_READ) {
    const earlier = await store.sessions.readTail(
      session.id,
      read.fromSeq - 1,
      Math.min(left, TOKENS_A_READ),
    );
    if (earlier.length === 0) throw notFound("session", session.name);
    read = await paced(read.withEarlier(earlier));
    await letOthersRun();
  }
  return read;
}

/** Reads back as far as a message. It stops short where the session has been deleted meanwhile. */
export async function readBackTo(
  { store }: Runtime,
  sessionId: string,
  tail: Tail,
  seq: number,
): Promise<Tail> {
  let read = tail;
  while (read.fromSeq > seq) {
    if (read !== tail) await letOthersRun();
    const count = Math.min(read.fromSeq - seq, MESSAGES_A_READ);
    const earlier = await store.sessions.listMessages(sessionId, read.fromSeq - 1 - count, count);
    if (earlier.length === 0) break;
    read = await paced(read.withEarlier(earlier));
  }
  return read;
}

export async function readSummary(
  { store }: Runtime,
  sessionId: string,
  revision = 0,
): Promise<RevisedSummary | undefined> {
  const stored = revision === 0 ? undefined : await store.sessions.readSummary(sessionId, revision);
  return stored && summaryOf(stored);
}

function summaryOf({ json, revision }: StoredSummary): RevisedSummary {
  const { text, throughSeq } = JSON.parse(json) as RevisedSummary;
  return { text, throughSeq, revision };
}
