import type { Dialect, Piece, Report } from "./dialect.js";
import { FILLER, isBlank } from "./text.js";

/** Pieces with no blank text among them, and with something to say. */
export function withoutBlanks(pieces: readonly Piece[], dialect: Dialect, report: Report): Piece[] {
  const kept: Piece[] = [];
  let lost = false;
  for (const piece of pieces) {
    const last = kept.at(-1);
    if (piece.kind !== "text" || !isBlank(piece.text)) kept.push(piece);
    else if (last?.kind === "text") {
      // The space between two cited passages, or the empty part that carries a stream's signature.
      kept[kept.length - 1] = {
        ...last,
        text: last.text + piece.text,
        extra: { ...piece.extra, ...last.extra },
      };
    } else lost ||= piece.text !== "" || piece.extra !== undefined;
  }
  // Nor may a message end in reasoning, as one does that was stopped while it thought.
  if (kept.length === 0 || (kept.at(-1)?.kind === "opaque" && !kept.some(({ kind }) => kind === "call"))) {
    report("blank-text", `The provider refuses a message with no text, so it reads ${FILLER.message}.`);
    return [...kept, { kind: "text", text: FILLER.message, report }];
  }
  const lone = kept.every(({ kind }) => kind === "media");
  if (lone && kept.some((piece) => "block" in piece && dialect.needsTextBeside?.(piece.block))) {
    report("blank-text", `The provider needs text beside this attachment, so it reads ${FILLER.attachment}.`);
    return [{ kind: "text", text: FILLER.attachment, report }, ...kept];
  }
  if (lost) report("blank-text", "The provider refuses blank text, so it is left out.");
  return kept;
}
