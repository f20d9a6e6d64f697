import type { JsonObject } from "../../base/json.js";
import { Defect } from "../../core/defect.js";
import { providerFor } from "../../providers/index.js";
import { stopWarnings } from "../../providers/output.js";
import type { TakenJob } from "../../store/store.js";
import { ask } from "../../upstream/index.js";
import type { JobKind } from "../background/jobs.js";
import type { Runtime } from "../runtime.js";
import { exchangeStart, isFromUser, readSessionSummary } from "../sessions/reading.js";
import { finishTurn } from "../turns/finish.js";
import { SUMMARY_JOB, type SummaryOrder } from "./schedule.js";
import { type AppSession, fitSummaryTurn, openSummaryTurn } from "./summary-turn.js";

export const summaryJob: JobKind = {
  kind: SUMMARY_JOB,
  atOnce: 8,
  run: (runtime, job, signal) =>
    summarise(runtime, job, signal).catch(async (error: unknown) => {
      // Whatever came of its session's deletion is no failure.
      if (await readSession(runtime, job)) throw error;
    }),
};

/** A session that is far ahead of its summary takes several calls. */
async function summarise(runtime: Runtime, job: TakenJob, signal: AbortSignal): Promise<void> {
  const order = JSON.parse(job.json) as SummaryOrder;
  let session = await readSession(runtime, job);
  if (!session) return;
  // A summary that has come since, and reaches into that turn's window, is for the next finish to judge.
  const reach = (await readSessionSummary(runtime, session))?.throughSeq ?? 0;
  if (session.summaryRevision !== order.summaryRevision && reach >= order.fromSeq) return;

  const wanted = (await firstToKeep(runtime, session, order)) - 1;
  while (session && (await extendSummary(runtime, session, order, wanted, signal))) {
    const { edits }: AppSession = session;
    session = await readSession(runtime, job);
    if (session?.edits !== edits) return;
  }
}

async function readSession(
  { store }: Runtime,
  { app, session: name, sessionId }: TakenJob,
): Promise<AppSession | undefined> {
  const session = await store.sessions.read(app, name);
  return session?.id === sessionId ? { ...session, app } : undefined;
}

/** The start of the newest exchanges that stay as they are: always the latest. */
async function firstToKeep(
  runtime: Runtime,
  session: AppSession,
  { keepTokens, keepMessages = Infinity }: SummaryOrder,
) {
  const { id, length, edits } = session;
  const tail = await runtime.store.sessions.readTail(id, length, keepTokens, edits);
  const first = tail.find((message) => message.seq > length - keepMessages && isFromUser(message));
  return first?.seq ?? exchangeStart(runtime, session, length);
}

/** Makes one call. Answers whether it stored a summary that still falls short of `wanted`. */
async function extendSummary(
  runtime: Runtime,
  session: AppSession,
  order: SummaryOrder,
  wanted: number,
  signal: AbortSignal,
): Promise<boolean> {
  const {
    summarise: { upstream: name, format, model, prompt },
    version,
    summaryTokens,
  } = order;
  const upstream = runtime.upstreams.find(name, session.app);
  const fitted = await fitSummaryTurn(
    runtime,
    session,
    { format, model, prompt, version, budget: { summaryTokens } },
    wanted,
  );
  if (!fitted) return false;
  const turn = { ...fitted.turn, dryRun: undefined, rawRequest: true, tags: { mullion: "summary" } };
  const answer = await openSummaryTurn(runtime, session, turn);

  const { reply, messages } = await ask(upstream, {
    format,
    model,
    body: (answer.toData() as { requestJson: string }).requestJson,
    signal,
    read: (whole) => ({
      reply: whole as JsonObject,
      messages: providerFor(format).readMessages([whole], ""),
    }),
  });
  await finishTurn(runtime, answer.id, { providerMessages: { format, messages: [reply] } });
  const text = messages
    .map(({ content }) => content)
    .join("\n")
    .trim();
  if (text === "" || stopWarnings([reply]).length > 0) {
    const fault = text === "" ? "holds no text" : "ran past the output cap";
    throw new Defect("model-unavailable", `The reply in the turn ${answer.id} ${fault}. Try another model.`);
  }

  const { throughSeq } = fitted;
  const basis = { edits: session.edits, summaryRevision: session.summaryRevision, throughSeq, aside: true };
  const revision = await runtime.store.sessions.putSummary(
    session.id,
    JSON.stringify({ text, throughSeq }),
    runtime.now(),
    basis,
  );
  return revision !== undefined && throughSeq < wanted;
}
