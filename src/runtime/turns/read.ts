import { LazyJson } from "../../base/lazy-json.js";
import { type OpenObject, Written } from "../../base/rope.js";
import type { RecordedWindow } from "../../records/unpack.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { recordedReply, sectionsOf } from "./answer.js";
import { describeFinish } from "./finish.js";
import { RecordedTurn } from "./recorded.js";

/** A recorded turn: its reply as it was sent, its sections and input, and all that followed. */
export async function readTurn(runtime: Runtime, id: string, call?: Call): Promise<LazyJson> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const steps: OpenObject[] = [];
  for (const step of turn.steps) steps.push(await describeWindow(step));
  const finish = turn.stored.finish && (await describeFinish(runtime, turn.stored, turn.stored.finish));
  return new LazyJson((await describeOpening(turn)).with({ steps, finish }));
}

/** Its JSON without `steps` and `finish`. */
export async function readOpening(runtime: Runtime, id: string, call?: Call): Promise<string> {
  return new LazyJson(await describeOpening(await RecordedTurn.find(runtime, id, call))).json;
}

async function describeOpening({ opening, stored }: RecordedTurn): Promise<OpenObject> {
  const { session, subject, parent, tags } = stored;
  const sections = sectionsOf(opening.record.receipt.sections, await opening.sectionTexts());
  return (await describeWindow(opening)).with({ session, subject, parent, tags, sections });
}

async function describeWindow(window: RecordedWindow): Promise<OpenObject> {
  return (await recordedReply(window)).with({
    createdAt: new Date(window.stored.createdAt).toISOString(),
    traceparent: window.record.traceparent,
    input: new Written(await window.read(window.record.input)),
  });
}
