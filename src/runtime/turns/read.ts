import type { Page, PageQuery } from "../../../schemas/common.js";
import type { StepItem, TurnReadQuery } from "../../../schemas/turn.js";
import { LazyJson } from "../../base/lazy-json.js";
import { letOthersRun } from "../../base/pace.js";
import { type OpenObject, Written } from "../../base/rope.js";
import { Defect } from "../../core/defect.js";
import type { RecordedWindow } from "../../records/unpack.js";
import { planWindow } from "../../window/plan.js";
import type { Call } from "../access.js";
import { textBehind } from "../builtins/text-behind.js";
import { readPage, toPage } from "../cursor.js";
import type { Runtime } from "../runtime.js";
import { outcomeOf } from "../usage/turn-usage.js";
import { recordedReply, sectionsOf } from "./answer.js";
import { describeFinish } from "./finish.js";
import { describeModelCalls } from "./model-calls.js";
import { progressOf } from "./progress.js";
import { RecordedTurn } from "./recorded.js";

/** A recorded turn: its reply as it was sent, its sections and input, and all that followed. */
export async function readTurn(
  runtime: Runtime,
  id: string,
  call?: Call,
  query?: TurnReadQuery,
): Promise<LazyJson> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const head = await describeTurn(runtime, turn, query);
  if (query?.steps === "none") return new LazyJson(head);
  const steps: OpenObject[] = [];
  for await (const step of turn.steps()) steps.push(await describeWindow(step));
  return new LazyJson(head.with({ steps }));
}

/** The same as bytes. Each window is read only when the one before has been taken, so none is held for long. */
export async function streamTurn(
  runtime: Runtime,
  id: string,
  call?: Call,
  query?: TurnReadQuery,
): Promise<AsyncIterable<Buffer>> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const head = await new LazyJson(await describeTurn(runtime, turn, query)).toBytes();
  return writeTurn(head, query?.steps === "none" ? undefined : turn);
}

async function describeTurn(
  runtime: Runtime,
  turn: RecordedTurn,
  query?: TurnReadQuery,
): Promise<OpenObject> {
  const { stored } = turn;
  const finish = stored.finish && (await describeFinish(runtime, stored, stored.finish));
  return (await describeOpening(turn)).with({
    stepCount: query?.steps === "none" ? stored.latestStep : undefined,
    finish,
    modelCalls: await describeModelCalls(runtime, stored.id),
    ...(await outcomeOf(runtime, stored.id)),
  });
}

async function* writeTurn(head: Buffer, turn: RecordedTurn | undefined): AsyncGenerator<Buffer> {
  if (!turn) return yield head;
  yield Buffer.concat([head.subarray(0, -1), Buffer.from(',"steps":[')]);
  for await (const step of turn.steps()) {
    if (step.stored.step > 1) yield Buffer.from(",");
    yield await new LazyJson(await describeWindow(step)).toBytes();
    await letOthersRun();
  }
  yield Buffer.from("]}");
}

/** One window of a turn, with the text of its sections. Step 0 is the opening. */
export async function readStep(runtime: Runtime, id: string, step: number, call?: Call): Promise<LazyJson> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const window = await turn.window(step);
  const sections = sectionsOf(
    window.record.receipt.sections,
    await (await turn.holderOfSections(window)).sectionTexts(),
  );
  return new LazyJson((await describeWindow(window)).with({ step: step === 0 ? 0 : undefined, sections }));
}

/** A turn's steps in brief, oldest first. */
export async function listSteps(
  runtime: Runtime,
  id: string,
  query: PageQuery,
  call?: Call,
): Promise<Page<StepItem>> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const { limit, after } = readPage(query, "steps");
  const items: StepItem[] = [];
  for await (const window of turn.steps(Number(after ?? 0), limit)) {
    const { step, createdAt } = window.stored;
    const calls = (await window.messages()).flatMap(({ toolCalls = [] }) =>
      toolCalls.map(({ name }) => name),
    );
    items.push({
      step,
      createdAt: new Date(createdAt).toISOString(),
      calls,
      receipt: window.record.receipt as StepItem["receipt"],
    });
  }
  const last = items.at(-1)?.step ?? Infinity;
  return toPage(
    { items, next: last < turn.stored.latestStep ? String(last) : undefined },
    (item) => item,
    "steps",
  );
}

/** What `read_result` would page through. */
export async function readHandle(
  runtime: Runtime,
  id: string,
  handle: string,
  call?: Call,
): Promise<{ text: string }> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const { app, version, subject, session } = turn.stored;
  const { opened, conversation, loop } = await progressOf(runtime, turn);
  const plan = planWindow(await runtime.versions.resolve(app, version), opened);
  const found = await textBehind(handle, {
    runtime,
    head: turn.stored,
    opened,
    plan,
    subject,
    session,
    conversation,
    loop,
  });
  if (!found)
    throw new Defect(
      "not-found",
      "Nothing in this turn's conversation has that handle. Copy it from a stub or a cut.",
    );
  return { text: found.text };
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
