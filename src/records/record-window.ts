import type { StoredWindow, WindowWrite } from "../store/store.js";
import type { Caches } from "../runtime/caches.js";
import { runStage } from "../runtime/run-sliced.js";
import type { Window } from "../window/window.js";
import { Packer } from "./pack.js";
import { previewOf } from "./preview.js";
import { KIND, Piece, type Rope } from "../base/rope.js";
import { type Seen, writeRecord } from "./window-record.js";

export interface Recording {
  readonly app: string;
  /** A session that is being created has no epoch yet. */
  readonly session?: { readonly id: string; readonly epoch?: number };
  readonly window: Window;
  readonly createdAt: number;
  readonly input: Rope;
  readonly traceparent?: string;
  /** Stored windows on the same shelf. What they point at need not be written again. */
  readonly beside: readonly StoredWindow[];
  readonly kind: { readonly seen: Seen } | { readonly step: number; readonly messages: Rope };
}

export interface PackedWindow extends Pick<WindowWrite, "window" | "appPieces" | "ownPieces"> {
  /** Call it once the write is durable, so that the next window does not send the same pieces. */
  written(): void;
}

/** A window as the store takes it: a record, and the pieces that are new. */
export function packWindow(caches: Caches, recording: Recording): PackedWindow | Promise<PackedWindow> {
  return runStage(() => pack(caches, recording));
}

function pack(caches: Caches, recording: Recording): PackedWindow {
  const { app, session, window, kind } = recording;
  const packer = new Packer(storedPieces(caches, recording), session !== undefined);

  const isOpening = "seen" in kind;
  if (isOpening) for (const { text } of window.sections) packer.placeText(text);
  const record = writeRecord(window.trace, {
    texts: packer.texts,
    payload: packer.pack(window.payload),
    receipt: window.receipt,
    repairs: packer.pack(window.repairs),
    input: packer.pack(recording.input),
    traceparent: recording.traceparent,
    opening: isOpening
      ? { tools: packer.pack(window.tools), preview: longBrief(window), seen: kind.seen }
      : undefined,
    messages: isOpening ? undefined : packer.pack(kind.messages),
  });

  const { refs, edges, appPieces, ownPieces } = packer;
  return {
    window: { step: isOpening ? 0 : kind.step, createdAt: recording.createdAt, record, refs },
    appPieces,
    ownPieces,
    written() {
      for (const { ref } of appPieces) caches.appPieces.set(ref + app, true);
      if (session?.epoch !== undefined)
        caches.shelves.set(
          session.id,
          { epoch: session.epoch, refs: edges },
          { size: 300 + 120 * edges.size },
        );
    },
  };
}

// An app's pieces are never removed. A session's are removed only with a new epoch, which makes the write stale.
function storedPieces(caches: Caches, { app, session, beside }: Recording): (ref: string) => boolean {
  const shelf = session && caches.shelves.get(session.id);
  const lastWritten = shelf?.epoch === session?.epoch ? shelf?.refs : undefined;
  let besides: Set<string> | undefined;
  return (ref) =>
    lastWritten?.has(ref) ||
    (ref[0] === KIND.fixed && caches.appPieces.has(ref + app)) ||
    (besides ??= new Set(beside.flatMap(({ refs }) => refs))).has(ref);
}

function longBrief({ sections }: Window): string | undefined {
  const user = sections.at(-1);
  const isPiece = user?.receipt.id === "user" && user.text.rope.some((part) => part instanceof Piece);
  return isPiece ? previewOf(user.passage.text) : undefined;
}
