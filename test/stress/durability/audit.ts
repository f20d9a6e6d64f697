import { isDeepStrictEqual } from "node:util";
import { inParallel } from "../rig/random.ts";
import { messagesOf, printOf, SESSIONS } from "./writers.ts";

const withoutSeq = (messages) =>
  messages.map(({ seq: _seq, createdAt: _at, turn: _turn, ...message }) => message);

function groupBy(items, keyOf, groups = new Map()) {
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

/** Every way in which the store differs from what the writers' jobs allow. */
export async function audit(server, jobs) {
  const faults = [];
  const appended = new Map();
  for (const session of SESSIONS) {
    const isUsed = (await server.send("GET", messagesOf(session))).status === 200;
    const messages = isUsed ? await server.list(messagesOf(session)) : [];
    if (messages.some(({ seq }, index) => seq !== index + 1)) faults.push(`${session} has a gap in seq`);
    groupBy(messages, ({ content }) => content.split(" ", 1)[0], appended);
    faults.push(...outOfOrder(jobs.filter((job) => job.session === session && job.answers.append)));
  }
  const turns = groupBy(await server.list("/turns?app=default&tag=job"), ({ tags }) => tags.job);

  await inParallel(jobs.length, 8, async (index) => {
    const job = jobs[index];
    const need = (holds, fault) => void (holds || faults.push(`${job.id} (${job.kind}): ${fault}`));
    const found = { messages: appended.get(job.id), turns: turns.get(job.id) ?? [] };
    appended.delete(job.id);
    await CHECKS[job.kind]({ server, job, need, found }).catch((error) => need(false, error.message));
  });
  const { total } = await server.must("GET", "/apps/default/usage?agent=helper");
  const { length } = await server.list("/turns?app=default&agent=helper");
  if (total.turns !== length) faults.push(`Usage counts ${total.turns} turns, and the list has ${length}`);
  return [...faults, ...[...appended.keys()].map((id) => `Nobody sent the messages of ${id}`)];
}

/** A write that was acknowledged before another was sent must stand before it. */
function outOfOrder(jobs) {
  let latestSent = 0;
  return jobs
    .toSorted((a, b) => a.answers.append.lastSeq - b.answers.append.lastSeq)
    .filter((job) => job.appendedBy < (latestSent = Math.max(latestSent, job.appendedFrom)))
    .map(({ id }) => `${id} stands after a write that was sent later`);
}

async function checkImport({ job, need, found: { messages } }) {
  if (!messages) return need(!job.answers.append, "its acknowledged messages are lost");
  const lastSeq = messages.at(-1).seq;
  need(job.sent.has("append"), "its messages are there, and were never appended");
  need(isDeepStrictEqual(withoutSeq(messages), job.messages), "its messages are not there once and whole");
  need(lastSeq - messages[0].seq === messages.length - 1, "other messages stand among its own");
  need((job.answers.append?.lastSeq ?? lastSeq) === lastSeq, "its messages are not where it was told");
}

async function checkTurn({ server, job, need, found }) {
  await checkImport({ job, need, found });
  const { open, step } = job.answers;
  if (found.turns.length === 0) return need(!open, "its acknowledged window is lost");
  need(found.turns.length === 1, "it was opened twice");
  const turn = await server.must("GET", `/turns/${found.turns[0].id}`);
  need(turn.brief === job.messages[0].content, "its brief differs");
  need(!open || printOf(turn) === open.print, "its window reads back differently");
  need(turn.steps.length <= 1, "its step was added twice");
  need(!step || (turn.steps[0] && printOf(turn.steps[0]) === step.print), "its step is lost, or differs");
  need(Boolean(turn.finish) === Boolean(found.messages), "it is half finished");
}

async function checkSubject({ server, job, need }) {
  const held = await server.must("GET", `/apps/default/subjects/${job.id}`);
  const parts = ["sessions", "memory", "state", "turns"];
  if (job.sent.has("erase") && parts.every((part) => held[part].length === 0)) return;
  need(!job.answers.erase, "its acknowledged erasure left something");
  for (const part of parts) {
    const count = held[part].length;
    need(count === 1 || (count === 0 && !job.answers[part]), `it has ${count} of ${part}`);
  }
  for (const { messages } of held.sessions)
    need(isDeepStrictEqual(withoutSeq(messages), job.messages), "its session is not whole");
}

async function checkEdit({ server, job, need, found: { turns } }) {
  const { answers } = job;
  const [turn] = turns;
  async function checkSession(name, write, expected) {
    const { status, body } = await server.send("GET", `/apps/default/sessions/${name}`);
    if (status === 404) return need(!answers[write], `its acknowledged ${write} is lost`);
    const messages = withoutSeq(await server.list(messagesOf(name)));
    need(isDeepStrictEqual(messages, expected), `${name} does not hold the messages that it should`);
    return body;
  }
  await checkSession(job.id, "import", turn?.finished ? job.edited : job.messages);
  const fork = await checkSession(`${job.id}-fork`, "fork", job.messages);
  need(!answers.summary || fork?.summary?.text === job.id, "its acknowledged summary is lost");
  need(turns.length === 1 || (turns.length === 0 && !answers.open), `it has ${turns.length} turns`);
  need(!answers.finish || turn.finished, "its acknowledged edit is lost");
  need(!turn || turn.calls === Number(turn.finished), "its usage is not counted once with its finish");
  need(!answers.feedback || turn.feedback.length === 1, "its acknowledged feedback is not there once");
}

async function checkGateway({ server, job, need }) {
  const { status, body } = await server.send("GET", messagesOf(job.id));
  if (status === 404 || body.items.length === 0)
    return need(!job.answers.chat || job.mayBeUnrecorded(), "its answered call is lost without a word");
  need(isDeepStrictEqual(withoutSeq(body.items), job.messages), "its exchange is not there once and whole");
}

async function checkRelease({ server, job, need }) {
  const { status, body } = await server.send("GET", `/apps/${job.id}`);
  if (status === 404) return need(!job.answers.put, "its acknowledged definition is lost");
  need(body.definition?.workspace.identity === job.id, "its definition differs");
}

const CHECKS = {
  turn: checkTurn,
  import: checkImport,
  subject: checkSubject,
  edit: checkEdit,
  release: checkRelease,
  gateway: checkGateway,
};
