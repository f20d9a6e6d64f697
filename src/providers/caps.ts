import type { BodyRules } from "../core/body-rules.js";
import { defectAt } from "../core/defect.js";
import type { Shown } from "../core/exchange.js";
import type { Attachment, Message } from "../core/message.js";
import type { Model } from "../core/model.js";
import { type Medium, withhold } from "./media.js";
import { rulesOf } from "./rules/index.js";
import { sendable } from "./write/attachments.js";
import type { Dialect } from "./write/dialect.js";

/** An attachment that the body could carry. */
interface Carried extends Medium {
  readonly seq: number;
  readonly given: Attachment;
}

// What is kept free for a window's text, whose size is not known before the fit. Prose has 4 bytes a token.
const TEXT_BYTES = { token: 8, most: 5_000_000 };

/** `Provider.checkBrief`. Later, a refusal would stop the loop or spoil the session, so a note stands in. */
export function checkBrief(brief: Message, model: Model, dialect: Dialect): void {
  const over = overCaps([{ seq: 0, message: brief }], model, false, dialect);
  for (const [index, given] of (brief.attachments ?? []).entries()) {
    const sent = sendable(over.has(given) ? withhold(given) : given, brief.role, dialect, rulesOf(model));
    if ("fault" in sent)
      throw defectAt("format-unsupported", `/attachments/${index}`, `${sent.fault}. ${sent.fix}`);
  }
}

/** `Provider.overCaps`. Those already withheld count too, so that an older one never takes a newer one's place. */
export function overCaps(
  shown: readonly Shown[],
  model: Model,
  inBatches: boolean,
  dialect: Dialect,
): Set<Attachment> {
  const rules = rulesOf(model);
  const all = shown
    .flatMap(({ seq, message: { role, attachments = [] } }) =>
      attachments.flatMap((given): Carried[] => {
        const { medium } = sendable(given, role, dialect, rules);
        return medium ? [{ ...medium, seq, given }] : [];
      }),
    )
    .reverse();

  const over = new Set<Attachment>();
  const left = (kind?: Medium["kind"]) =>
    all.filter((each) => !over.has(each.given) && (kind ? each.kind === kind : each.bytes > 0));
  const keepFirst = (newestFirst: readonly Carried[], most = Infinity): void => {
    const kept = inBatches ? batchEnd(newestFirst, most) : most;
    for (const { given } of newestFirst.slice(kept)) over.add(given);
  };

  const { over: many = Infinity, maxSide = Infinity } = rules.manyImages ?? {};
  const isLarge = ({ side }: Carried): boolean => side > maxSide;
  if (left("image").slice(0, many).some(isLarge)) keepFirst(left("image"), many);
  else for (const { given } of left("image").filter(isLarge)) over.add(given);
  keepFirst(left("image"), rules.maxImages);
  keepFirst(left("document"), rules.maxDocuments);
  keepFirst(left("video"), rules.maxVideos);

  const room = roomForAttachments(rules, model);
  for (const { given, bytes } of left()) if (bytes > room) over.add(given);
  let total = 0;
  const fitting = left().filter(({ bytes }) => (total += bytes) <= room);
  keepFirst(left(), fitting.length);
  return over;
}

/** In bytes before base64. */
function roomForAttachments({ maxBodyBytes = Infinity }: BodyRules, { contextTokens }: Model): number {
  const forText = Math.min(TEXT_BYTES.token * contextTokens, TEXT_BYTES.most, maxBodyBytes / 4);
  return ((maxBodyBytes - forText) * 3) / 4;
}

/**
 * How many to keep, from half of `most` to all of it. If each new attachment pushed out one old one, no two
 * windows would share a start. So the cut goes to the roundest `seq` in reach, which seldom changes.
 */
function batchEnd(newestFirst: readonly Carried[], most: number): number {
  const [lastOver, middle] = [newestFirst[most], newestFirst[Math.ceil(most / 2) - 1]];
  if (!lastOver || !middle || lastOver.seq === middle.seq) return most;
  const firstMultiple = (step: number): number => (Math.floor(lastOver.seq / step) + 1) * step;
  let step = 1;
  while (firstMultiple(2 * step) <= middle.seq) step *= 2;
  return newestFirst.findIndex(({ seq }) => seq < firstMultiple(step));
}
