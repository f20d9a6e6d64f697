import { stringifyExact } from "../../core/json.js";
import { join } from "../records/rope.js";
import type { RecordedWindow } from "../records/unpack.js";
import { withMembers } from "../records/window-record.js";
import type { Call, Runtime } from "../runtime.js";
import { recordedReply, sectionsJson } from "./answer.js";
import { describeFinish } from "./finish.js";
import { RecordedTurn } from "./recorded.js";

/** The JSON of a recorded turn: its reply as it was sent, its sections and input, and all that followed. */
export async function readTurn(runtime: Runtime, id: string, call?: Call): Promise<string> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const steps: string[] = [];
  for (const step of turn.steps) steps.push(await describeWindow(step));
  const { finish } = turn.stored;
  return withMembers(await describeOpening(turn), {
    steps: `[${steps.join(",")}]`,
    finish: finish && stringifyExact(await describeFinish(runtime, turn.stored, finish)),
  });
}

/** The same without `steps` and `finish`. */
export async function readOpening(runtime: Runtime, id: string, call?: Call): Promise<string> {
  return describeOpening(await RecordedTurn.find(runtime, id, call));
}

async function describeOpening({ opening, stored }: RecordedTurn): Promise<string> {
  return withMembers(await describeWindow(opening), {
    session: JSON.stringify(stored.session),
    subject: JSON.stringify(stored.subject),
    parent: JSON.stringify(stored.parent),
    tags: JSON.stringify(stored.tags),
    sections: sectionsJson(opening.record.receipt.sections, await opening.sectionTexts()),
  });
}

async function describeWindow(window: RecordedWindow): Promise<string> {
  return withMembers(join(await recordedReply(window)), {
    createdAt: JSON.stringify(new Date(window.stored.createdAt)),
    traceparent: JSON.stringify(window.record.traceparent),
    input: join(await window.read(window.record.input)),
  });
}
