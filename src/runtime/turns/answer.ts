import type { SectionReceipt } from "../../core/receipt.js";
import { Reply } from "../../records/reply.js";
import { type Rope, ropeOf, type Text } from "../../base/rope.js";
import type { RecordedWindow } from "../../records/unpack.js";
import { type ReceiptHead, replyOf, withMembers } from "../../records/window-record.js";
import type { Window } from "../../window/window.js";

/** A window as the caller gets it. */
export class Answer extends Reply {
  constructor(
    readonly id: string,
    readonly app: string,
    reply: Rope,
    readonly receipt: ReceiptHead,
    /** False for a dry run, and for the first result of an idempotency key given again. */
    readonly recorded: boolean,
  ) {
    super(reply);
  }
}

export function replyTo({ payload, receipt, repairs }: Window): Rope {
  return replyOf(payload, receipt, repairs);
}

/** A window that is not recorded cannot be read back, so its reply has the text of its sections. */
export function replyWithSections(window: Window): Rope {
  const texts = window.sections.map(({ text }) => text);
  return withMembers(replyTo(window), { sections: sectionsOf(window.receipt.sections, texts) });
}

export function sectionsOf(receipts: readonly SectionReceipt[], texts: readonly Text[]): Rope {
  return ropeOf(receipts.map(({ id, ...receipt }, index) => ({ id, text: texts[index], ...receipt })));
}

export async function recordedReply(window: RecordedWindow): Promise<Rope> {
  const { payload, receipt, repairs } = window.record;
  return replyOf(await window.read(payload), receipt, await window.read(repairs));
}

export async function answerAgain(
  { id, app }: { id: string; app: string },
  window: RecordedWindow,
): Promise<Answer> {
  return new Answer(id, app, await recordedReply(window), window.record.receipt, false);
}
