import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { RECORD_WAIT_MS } from "../../../src/runtime/gateway/relay.ts";
import { EMBEDDINGS, GATEWAY, REPLY, SUMMARISE } from "../rig/model.ts";
import { listOf } from "../rig/random.ts";

export const DEFINITION = {
  state: { profile: { render: "{{ value }}" } },
  tools: { find: {} },
  agents: { helper: { prompt: "Help.", tools: ["find"], state: ["profile"] } },
};
export const SESSIONS = listOf(4, (index) => `shared-${index}`);
export const messagesOf = (session) => `/apps/default/sessions/${session}/messages`;

/** What a window says, whether it was just answered or is read back. */
export const printOf = ({ system, tools, request, receipt }) =>
  hash("sha256", JSON.stringify([system, tools, request, receipt]));

// A write of so many messages is made in several commits on SQLite.
const LONG = 2500;
const SHARE_OF_LONG = 0.15;

const KINDS = ["turn", "turn", "turn", "turn", "import", "subject", "edit", "release", "gateway"];

const GIVEN_UP = Symbol("given up");

/**
 * Callers that race on a few sessions, and note in `jobs` what they sent and what was acknowledged. Each
 * message starts with its job's id. A call whose answer is lost is sent again under its idempotency key, or
 * given up: it must then be there once, or else whole or not at all. `reach()` picks the server for a call.
 */
export class Writers {
  jobs = [];
  faults = [];
  counts = { acknowledged: 0, lost: 0, unavailable: 0, givenUp: 0, movedTurns: 0 };
  #running = [];
  #stopping = false;

  constructor(
    readonly reach,
    readonly random,
  ) {}

  start(width) {
    this.#running = listOf(width, () => this.#keepWriting());
  }

  async stop() {
    this.#stopping = true;
    await Promise.all(this.#running);
  }

  /** Waits until one of `counts` has grown by `more`. */
  async until(count, more = 1) {
    const goal = this.counts[count] + more;
    while (this.counts[count] < goal && this.faults.length === 0) await sleep(2);
  }

  async #keepWriting() {
    while (!this.#stopping && this.faults.length === 0) {
      const kind = this.random.pick(KINDS);
      const job = { id: `job${this.jobs.length}`, kind, sent: new Set(), answers: {} };
      this.jobs.push(job);
      try {
        await this[kind](job);
      } catch (error) {
        if (error !== GIVEN_UP) this.faults.push(`${job.id}: ${error.message}`);
      }
    }
  }

  async turn(job) {
    const text = () => `${job.id} ${this.random.prose(20)}`;
    job.session = this.random.pick(SESSIONS);
    job.messages = [
      { role: "user", content: text() },
      { role: "assistant", content: text(), toolCalls: [{ id: job.id, name: "find", arguments: "{}" }] },
      { role: "tool", content: text(), toolCallId: job.id },
      { role: "assistant", content: text() },
    ];
    const { id } = await this.#call(job, "open", "POST", "/turns", {
      agent: "helper",
      session: job.session,
      brief: job.messages[0].content,
      format: this.random.pick(["openai-chat", "anthropic"]),
      layout: this.random.pick(["system", "cache"]),
      budget: { contextTokens: 2500, outputTokens: 500 },
      tags: { job: job.id },
      ...(this.random.chance(0.2) && { summarise: SUMMARISE }),
      // Too long for the window, but recorded with the request.
      ...(this.random.chance(SHARE_OF_LONG / 4) && {
        documents: listOf(40, (n) => ({ text: `${job.id} ${n}`.padEnd(60_000, " long") })),
      }),
    });
    const openedOn = job.server;
    await this.#call(job, "step", "POST", `/turns/${id}/steps`, { messages: job.messages.slice(1, 3) });
    await this.#append(job, `/turns/${id}/finish`, { messages: job.messages.slice(3) });
    if (job.server !== openedOn) this.counts.movedTurns++;
  }

  async import(job) {
    job.session = this.random.pick(SESSIONS);
    job.messages = this.#conversation(job, this.#lengthOr(this.random.pick([2, 6, 300])));
    await this.#append(job, messagesOf(job.session), { messages: job.messages });
  }

  async subject(job) {
    const path = `/apps/default/subjects/${job.id}`;
    job.messages = this.#conversation(job, this.#lengthOr(4));
    await this.#call(job, "sessions", "POST", messagesOf(job.id), {
      subject: job.id,
      messages: job.messages,
    });
    await this.#call(job, "memory", "POST", `${path}/memory`, { text: job.id });
    await this.#call(job, "state", "PUT", `${path}/state/profile`, { value: job.id });
    await this.#call(job, "turns", "POST", "/turns", {
      subject: job.id,
      session: job.id,
      brief: job.id,
      ...(job.messages.length < LONG && { embeddings: EMBEDDINGS, budget: { recallTokens: 200 } }),
    });
    if (this.random.chance(job.messages.length === LONG ? 0.8 : 0.3))
      await this.#call(job, "erase", "DELETE", path);
  }

  /** A session of its own is forked, and the fork summarised. Then the source is edited, and that turn rated. */
  async edit(job) {
    const [source, fork] = [job.id, `${job.id}-fork`].map((name) => `/apps/default/sessions/${name}`);
    job.messages = this.#conversation(job, this.#lengthOr(6));
    job.edited = [...job.messages.slice(0, 2), ...this.#conversation(job, 2)];
    await this.#call(job, "import", "POST", `${source}/messages`, { messages: job.messages });
    await this.#call(job, "fork", "POST", `${source}/forks`, { session: `${job.id}-fork` });
    await this.#call(job, "summary", "PUT", `${fork}/summary`, { text: job.id, throughSeq: 2 });
    const request = { session: job.id, afterSeq: 2, brief: job.edited[2].content, tags: { job: job.id } };
    const { id } = await this.#call(job, "open", "POST", "/turns", request);
    const finish = { messages: job.edited.slice(3), usage: { inputTokens: 100 } };
    await this.#call(job, "finish", "POST", `/turns/${id}/finish`, finish);
    await this.#call(job, "feedback", "POST", `/turns/${id}/feedback`, { name: "stars", value: 5 });
  }

  /** The gateway takes no idempotency key, so a call whose answer is lost is given up. */
  async gateway(job) {
    job.messages = [...this.#conversation(job, 1), { role: "assistant", content: REPLY }];
    const body = { model: "gpt-4o", messages: job.messages.slice(0, 1), stream: this.random.chance(0.5) };
    const sentAt = performance.now();
    await this.#call(job, "chat", "POST", GATEWAY, body, { "mullion-session": job.id });
    // The gateway answers though its store has failed, which it logs, or has kept it waiting.
    const waited = performance.now() - sentAt >= RECORD_WAIT_MS;
    job.mayBeUnrecorded = () => waited || job.server.unrecorded.has(job.turn);
  }

  async release(job) {
    await this.#call(job, "put", "PUT", `/apps/${job.id}`, { workspace: { identity: job.id } });
  }

  #lengthOr(usual) {
    return this.random.chance(SHARE_OF_LONG) ? LONG : usual;
  }

  #conversation({ id }, length) {
    return this.random
      .conversation(length, 12)
      .map(({ role, content }) => ({ role, content: `${id} ${content}` }));
  }

  async #append(job, path, body) {
    job.appendedFrom = performance.now();
    await this.#call(job, "append", "POST", path, body);
    job.appendedBy = performance.now();
  }

  async #call(job, name, method, path, body, ownHeaders?) {
    const headers = ownHeaders ?? (method === "POST" ? { "idempotency-key": `${job.id}-${name}` } : {});
    const mayGiveUp = this.random.chance(0.5) || ownHeaders !== undefined;
    job.sent.add(name);
    for (;;) {
      const server = await this.reach();
      const answer = await server.send(method, path, body, headers).catch((error) => {
        if (/TIMEOUT/.test(error.code)) throw new Error(`${method} ${path} hung.`);
      });
      if (answer?.status < 300) {
        [job.server, job.turn] = [server, answer.headers["mullion-turn"]];
        return this.#acknowledge(job, name, answer.body);
      }
      const defect = answer?.body.defect ?? answer?.body.error?.code;
      if (answer && (defect !== "store-unavailable" || !answer.headers["retry-after"]))
        throw new Error(`${method} ${path}: ${answer.text} ${server.errors()}`);
      this.counts[answer ? "unavailable" : "lost"]++;
      await sleep(20);
      if (!mayGiveUp) continue;
      this.counts.givenUp++;
      throw GIVEN_UP;
    }
  }

  #acknowledge(job, name, body) {
    this.counts.acknowledged++;
    return (job.answers[name] = body?.receipt ? { id: body.id, print: printOf(body) } : (body ?? {}));
  }
}
