import type { SectionReceipt } from "../../core/receipt.js";
import { join, ropeOf, type Text } from "../records/rope.js";
import type { RecordedWindow } from "../records/unpack.js";
import { type ReceiptHead, replyOf, withMembers } from "../records/window-record.js";
import type { Window } from "../window/window.js";

/** A window as the caller gets it. */
export interface Answer {
  readonly id: string;
  readonly app: string;
  /** The whole reply. */
  readonly json: string;
  readonly receipt: ReceiptHead;
  /** False for a dry run, and for the first result of an idempotency key given again. */
  readonly recorded: boolean;
}

export function replyTo({ payload, receipt, repairs }: Window): string {
  return replyOf(join(payload), receipt, join(repairs));
}

/** A window that is not recorded cannot be read back, so its reply has the text of its sections. */
export function replyWithSections(window: Window): string {
  const texts = window.sections.map(({ text }) => text);
  return withMembers(replyTo(window), { sections: sectionsJson(window.receipt.sections, texts) });
}

export function sectionsJson(receipts: readonly SectionReceipt[], texts: readonly Text[]): string {
  return join(ropeOf(receipts.map(({ id, ...receipt }, index) => ({ id, text: texts[index], ...receipt }))));
}

export async function recordedReply(window: RecordedWindow): Promise<string> {
  const { payload, receipt, repairs } = window.record;
  return replyOf(join(await window.read(payload)), receipt, join(await window.read(repairs)));
}

export async function answerAgain(
  { id, app }: { id: string; app: string },
  window: RecordedWindow,
): Promise<Answer> {
  return { id, app, json: await recordedReply(window), receipt: window.record.receipt, recorded: false };
}
