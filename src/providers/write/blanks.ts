import type { Fragment, Writing } from "./dialect.js";
import { FILLER, isBlank } from "./text.js";

/** Fragments with no blank text among them, and with something to say. */
export function withoutBlanks(
  fragments: readonly Fragment[],
  paused: boolean,
  { dialect, report }: Writing,
): Fragment[] {
  const kept: Fragment[] = [];
  let lost = false;
  for (const fragment of fragments) {
    const last = kept.at(-1);
    if (fragment.kind !== "text" || !isBlank(fragment.text)) kept.push(fragment);
    else if (last?.kind === "text") {
      // The space between two cited passages, or the empty part that carries a stream's signature.
      kept[kept.length - 1] = {
        ...last,
        text: last.text + fragment.text,
        extra: { ...fragment.extra, ...last.extra },
      };
    } else lost ||= fragment.text !== "" || fragment.extra !== undefined;
  }
  // Nor may a message end in reasoning, as one does that was stopped while it thought.
  const endsUnsaid = !paused && kept.at(-1)?.kind === "opaque" && !kept.some(({ kind }) => kind === "call");
  if (kept.length === 0 || endsUnsaid) {
    report("blank-text", `The provider refuses a message with no text, so it reads ${FILLER.message}.`);
    return [...kept, { kind: "text", text: FILLER.message, report }];
  }
  const lone = kept.every(({ kind }) => kind === "media");
  if (lone && kept.some((fragment) => "block" in fragment && dialect.needsTextBeside?.(fragment.block))) {
    report("blank-text", `The provider needs text beside this attachment, so it reads ${FILLER.attachment}.`);
    return [{ kind: "text", text: FILLER.attachment, report }, ...kept];
  }
  if (lost) report("blank-text", "The provider refuses blank text, so it is left out.");
  return kept;
}
