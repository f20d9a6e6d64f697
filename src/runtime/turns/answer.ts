import { LazyJson } from "../../base/lazy-json.js";
import { OpenObject, openObject, type Text, Written } from "../../base/rope.js";
import type { ReceiptHead, SectionReceipt } from "../../core/receipt.js";
import type { RecordedWindow } from "../../records/unpack.js";
import type { Reply } from "../../window/write/write.js";

/** A window as the caller gets it. */
export class Answer extends LazyJson<OpenObject> {
  constructor(
    readonly id: string,
    readonly app: string,
    value: OpenObject,
    readonly receipt: ReceiptHead,
    /** False for a dry run, and for the first result of an idempotency key given again. */
    readonly recorded: boolean,
  ) {
    super(value);
  }

  static to(reply: Reply): Answer {
    const { id, plan } = reply.window.inputs;
    return new Answer(id, plan.version.app, withReceipt(reply), reply.receipt, true);
  }
}

/** A window that is not recorded cannot be read back, so its answer has the text of its sections. */
export function unrecordedAnswer(reply: Reply): Answer {
  const { inputs, sections } = reply.window;
  const texts = sections.map(({ text }) => text);
  const value = withReceipt(reply).with({ sections: sectionsOf(reply.receipt.sections, texts) });
  return new Answer(inputs.id, inputs.plan.version.app, value, reply.receipt, false);
}

export async function answerAgain(
  { id, app }: { id: string; app: string },
  window: RecordedWindow,
): Promise<Answer> {
  return new Answer(id, app, await recordedReply(window), window.record.receipt, false);
}

export async function recordedReply(window: RecordedWindow): Promise<OpenObject> {
  const { payload, receipt, repairs } = window.record;
  return withReceipt({
    payload: new OpenObject(await window.read(payload)),
    receipt,
    repairs: new Written(await window.read(repairs)),
  });
}

function withReceipt({
  payload,
  receipt,
  repairs,
}: Pick<Reply, "payload" | "receipt"> & { repairs: unknown }): OpenObject {
  return payload.with({ receipt: openObject(receipt).with({ repairs }) });
}

export function sectionsOf(receipts: readonly SectionReceipt[], texts: readonly Text[]): object[] {
  return receipts.map(({ id, ...receipt }, index) => ({ id, text: texts[index], ...receipt }));
}
