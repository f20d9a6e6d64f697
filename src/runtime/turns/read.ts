import { stringifyExact } from "../../base/json.js";
import { Reply } from "../../records/reply.js";
import { join, type Rope } from "../../base/rope.js";
import type { RecordedWindow } from "../../records/unpack.js";
import { withMembers } from "../../records/window-record.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { recordedReply, sectionsOf } from "./answer.js";
import { describeFinish } from "./finish.js";
import { RecordedTurn } from "./recorded.js";

/** A recorded turn: its reply as it was sent, its sections and input, and all that followed. */
export async function readTurn(runtime: Runtime, id: string, call?: Call): Promise<Reply> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const steps: Rope[] = [];
  for (const step of turn.steps) steps.push(await describeWindow(step));
  const { finish } = turn.stored;
  return new Reply(
    withMembers(await describeOpening(turn), {
      steps: ["[", ...steps.flatMap((step, index) => (index === 0 ? step : [",", ...step])), "]"],
      finish: finish && stringifyExact(await describeFinish(runtime, turn.stored, finish)),
    }),
  );
}

/** Its JSON without `steps` and `finish`. */
export async function readOpening(runtime: Runtime, id: string, call?: Call): Promise<string> {
  return join(await describeOpening(await RecordedTurn.find(runtime, id, call)));
}

async function describeOpening({ opening, stored }: RecordedTurn): Promise<Rope> {
  return withMembers(await describeWindow(opening), {
    session: JSON.stringify(stored.session),
    subject: JSON.stringify(stored.subject),
    parent: JSON.stringify(stored.parent),
    tags: JSON.stringify(stored.tags),
    sections: sectionsOf(opening.record.receipt.sections, await opening.sectionTexts()),
  });
}

async function describeWindow(window: RecordedWindow): Promise<Rope> {
  return withMembers(await recordedReply(window), {
    createdAt: JSON.stringify(new Date(window.stored.createdAt)),
    traceparent: JSON.stringify(window.record.traceparent),
    input: await window.read(window.record.input),
  });
}
