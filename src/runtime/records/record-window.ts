import type { StoredWindow, WindowWrite } from "../../store/store.js";
import type { Runtime } from "../runtime.js";
import type { Window } from "../window/window.js";
import { Packer } from "./pack.js";
import { KIND, type Rope } from "./rope.js";
import type { Seen, WindowRecord } from "./window-record.js";

export interface Recording {
  readonly app: string;
  readonly window: Window;
  readonly createdAt: number;
  readonly input: Rope;
  readonly traceparent?: string;
  /** Stored windows on the same shelf. What they point at need not be written again. */
  readonly beside: readonly StoredWindow[];
  readonly kind:
    { readonly seen: Seen; readonly brief?: string } | { readonly step: number; readonly messages: Rope };
}

const PREVIEW_CHARS = 120;

/** A window as the store takes it: a record, and the pieces that are new. */
export function packWindow(runtime: Runtime, recording: Recording): WindowWrite {
  const { app, window, kind, beside } = recording;
  const stored = new Set(beside.flatMap(({ refs }) => refs));
  const packer = new Packer(
    (ref) => stored.has(ref) || (ref[0] === KIND.fixed && runtime.caches.appPieces.has(ref + app)),
  );

  const isOpening = "seen" in kind;
  if (isOpening) for (const { text } of window.sections) packer.placeText(text);
  const record: WindowRecord = {
    texts: packer.texts,
    payload: packer.pack(window.payload),
    receipt: window.receipt,
    repairs: packer.pack(window.repairs),
    input: packer.pack(recording.input),
    traceparent: recording.traceparent,
    ...window.trace,
    opening: isOpening
      ? { tools: packer.pack(window.tools), preview: previewOf(kind.brief), seen: kind.seen }
      : undefined,
    messages: isOpening ? undefined : packer.pack(kind.messages),
  };
  return {
    window: {
      step: isOpening ? 0 : kind.step,
      createdAt: recording.createdAt,
      record: JSON.stringify(record),
      refs: packer.refs,
    },
    appPieces: packer.appPieces,
    ownPieces: packer.ownPieces,
  };
}

/** An app's pieces are never removed, so once one is written it need not be sent again. */
export function noteWritten(runtime: Runtime, app: string, { appPieces }: WindowWrite): void {
  for (const { ref } of appPieces) runtime.caches.appPieces.set(ref + app, true);
}

function previewOf(brief = ""): string {
  return brief.length <= PREVIEW_CHARS
    ? brief
    : `${brief.slice(0, PREVIEW_CHARS).replace(/[\ud800-\udbff]$/, "")}…`;
}
