import type { Pausable } from "../base/pace.js";
import { itemsOf, Piece, ropeOf } from "../base/rope.js";
import type { Message } from "../core/message.js";
import type { WindowWrite } from "../store/store.js";
import type { Window } from "../window/window.js";
import type { Reply } from "../window/write/write.js";
import type { Packer } from "./pack.js";
import { previewOf } from "./preview.js";
import { type Content, type Snapshot, writeRecord } from "./window-record.js";

/** What is recorded beside a reply. */
export interface Recording {
  readonly createdAt: number;
  readonly input: unknown;
  readonly traceparent?: string;
  /** At an opening. */
  readonly seen?: Snapshot;
  /** At a step: the messages that it added. */
  readonly messages?: readonly Message[];
  readonly usage?: Content["usage"];
}

/** A window as the store takes it: a record, and the pieces that are new. */
export function* packWindow(
  packer: Packer,
  { window, payload, receipt, repairs }: Reply,
  { createdAt, input, traceparent, seen, messages, usage }: Recording,
): Pausable<Pick<WindowWrite, "window" | "appPieces" | "ownPieces">> {
  const request = ropeOf(input);
  yield;
  const added = messages && ropeOf(messages);
  yield;
  if (seen || window.trace.sectionsAtStep === window.inputs.step)
    for (const { text } of window.sections) packer.placeText(text);
  const record = writeRecord(window.trace, {
    texts: packer.texts,
    payload: packer.pack(payload.rope),
    receipt,
    repairs: packer.pack(ropeOf(repairs)),
    input: added ? packer.packShown(request) : packer.pack(request),
    traceparent,
    opening: seen && {
      tools: packer.pack(ropeOf(itemsOf(window.tools.specs))),
      preview: longBrief(window),
      seen,
    },
    messages: added && packer.packShown(added),
    usage,
  });
  const { refs, appPieces, ownPieces } = packer;
  return { window: { step: window.inputs.step ?? 0, createdAt, record, refs }, appPieces, ownPieces };
}

function longBrief({ sections }: Window): string | undefined {
  const user = sections.at(-1);
  const isPiece = user?.kind === "user" && user.text.rope.some((part) => part instanceof Piece);
  return isPiece ? previewOf(user.passage.text) : undefined;
}
