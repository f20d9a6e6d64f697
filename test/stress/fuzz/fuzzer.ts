import { isDeepStrictEqual } from "node:util";
import { checkAnswer } from "../../support/contract.ts";
import { faultsIn } from "../../support/provider-rules.ts";
import { listOf, Random } from "../rig/random.ts";
import { awkwardText } from "./awkward.ts";
import { soundDefinition } from "./likely.ts";
import { filled, promptCase } from "./prompts.ts";
import { nextRequest } from "./requests.ts";
import { firstDifference, Twin } from "./twins.ts";

const REQUESTS_A_ROUND = 100;
const MOST_FAULTS = 30;

/** Sends the same requests to each of several servers, and holds every answer to the service's promises. */
export class Fuzzer {
  faults = [];
  /** By operation: `{served, refused}`. */
  outcomes = new Map();
  /** Recorded windows, by format. */
  windows = new Map();
  #sent = 0;

  constructor(servers, seed) {
    this.twins = servers.map((server) => new Twin(server));
    this.random = new Random(seed);
  }

  async run(requests) {
    for (let round = 0; round * REQUESTS_A_ROUND < requests && this.faults.length < MOST_FAULTS; round++)
      await this.#round(round);
  }

  /** A round keeps to a few sessions and subjects, so that its requests meet each other's writes. */
  async #round(round) {
    const { random } = this;
    const name = (index) => `${round}-${index}${awkwardText(random).toWellFormed().slice(0, 100)}`;
    const places = listOf(2, (index) => ({ session: name(index), subject: name(index) }));
    const known = {
      places,
      isAlone: this.twins.length === 1,
      turns: [],
      closed: new Set(),
      memories: [],
      cursors: [],
      bodies: [],
      handles: [],
      basedOn: [],
      withOwnFields: new Set(),
    };
    const recorded = [];
    const register = (url) =>
      this.#send({ method: "PUT", url, body: JSON.stringify(soundDefinition(random)) });
    await register("/apps/default?label=next");

    for (let count = 0; count < REQUESTS_A_ROUND; count++) {
      if (count % 25 === 0) await register("/apps/default");
      const request = nextRequest(random, known);
      const { status, body } = await this.#send(request);
      this.#tally(request.operation, status < 300 ? "served" : "refused");
      if (body?.nextCursor) known.cursors.push(body.nextCursor);
      if (/^(finish|delete)Turn$/.test(request.operation) && status < 300)
        known.closed.add(/@\d+@/.exec(request.url)?.[0]);
      if (body?.basedOn) known.basedOn.push(body.basedOn);
      if (request.operation === "addMemory" && status === 201) known.memories.push(body.id);
      const isWindow = request.operation === "openTurn" || request.operation === "stepTurn";
      if (status >= 300 || !body?.receipt) continue;
      this.#checkWindow(request, body, known);
      if (status !== 201 || !isWindow) continue;
      if (request.operation === "openTurn") known.turns.push(body.id);
      this.windows.set(body.format ?? "none", (this.windows.get(body.format ?? "none") ?? 0) + 1);
      recorded.push([request, body]);
      await this.#readBack(request, body, { mayBeDeleted: false });
      if (request.headers["idempotency-key"] && !isDeepStrictEqual((await this.#send(request)).body, body))
        this.#fail(request, "Its idempotency key gave another result.");
    }
    for (const [request, window] of recorded) await this.#readBack(request, window, { mayBeDeleted: true });
    for (let count = 0; count < 5; count++) await this.#checkPrompt(promptCase(random));
  }

  async #send(request) {
    this.#sent++;
    const [first, ...others] = await Promise.all(this.twins.map((twin) => twin.send(request))).catch(
      (cause) => {
        throw new Error(`No answer to ${this.#describe(request)}`, { cause });
      },
    );
    for (const [index, answer] of [first, ...others].entries()) {
      if (answer.status >= 500) this.#fail(request, this.twins[index].server.errors().slice(-1500));
    }
    for (const other of request.operation === "getMetrics" ? [] : others) {
      if (other.status !== first.status || other.shared !== first.shared)
        this.#fail(request, `The stores differ: ${firstDifference(first.shared, other.shared)}`);
    }
    try {
      checkAnswer(request.method, request.url, first);
    } catch (error) {
      this.#fail(request, error.message);
    }
    return { status: first.status, body: first.body && JSON.parse(first.shared) };
  }

  #checkWindow(request, window, known) {
    const { format, model, receipt, requestJson } = window;
    const { inputTokens, maxInputTokens, limitTokens } = receipt;
    if (!(inputTokens <= maxInputTokens && maxInputTokens <= limitTokens))
      this.#fail(request, `It has ${inputTokens} tokens, at most ${maxInputTokens}, of ${limitTokens}.`);
    for (const { id, usedTokens, budgetTokens, fit, reason } of receipt.sections) {
      if (usedTokens > (budgetTokens ?? Infinity)) this.#fail(request, `${id} is over its budget.`);
      if (fit !== "kept" && !reason) this.#fail(request, `${id} was ${fit} with no reason.`);
    }
    for (const [, handle] of JSON.stringify(window).matchAll(/handle=([\w-]+)/g)) known.handles.push(handle);
    // These reach the body as they were written, so its rules say nothing of them.
    if (/"(parameters|providerTools)":/.test(request.body)) known.withOwnFields.add(window.id);
    if (!format || format === "messages" || known.withOwnFields.has(window.id)) return;
    const body = window.request ?? JSON.parse(requestJson);
    for (const fault of faultsIn(format, body, model))
      this.#fail(request, `${format} would refuse: ${fault}, in ${JSON.stringify(body).slice(0, 300)}`);
    known.bodies.push({ format, request: body });
  }

  async #readBack(request, window, { mayBeDeleted }) {
    const { status, body } = await this.#send({ method: "GET", url: `/turns/${window.id}` });
    if (status === 404 && mayBeDeleted) return;
    const found = window.step ? body.steps?.[window.step - 1] : body;
    const differing = Object.keys(window).filter((key) => !isDeepStrictEqual(found?.[key], window[key]));
    if (differing.length > 0) this.#fail(request, `It reads back with another ${differing.join(", ")}.`);
  }

  async #checkPrompt(given) {
    const { prompt, variables, args } = given;
    const definition = JSON.stringify({ agents: { a: { prompt, variables } } });
    await this.#send({ method: "PUT", url: "/apps/prompts", body: definition });
    const turn = { app: "prompts", agent: "a", args, brief: "Hi", now: "2026-03-01T12:00:00Z", dryRun: true };
    const request = { method: "POST", url: "/turns", body: JSON.stringify(turn) };
    const { body } = await this.#send(request);
    const text = body.sections?.find(({ id }) => id === "prompt").text ?? body.detail;
    if (text !== filled(given)) this.#fail(request, `${definition} gave ${JSON.stringify(text)}.`);
  }

  #tally(operation, outcome) {
    if (!this.outcomes.has(operation)) this.outcomes.set(operation, { served: 0, refused: 0 });
    this.outcomes.get(operation)[outcome]++;
  }

  #describe({ method, url, body = "" }) {
    return `call ${this.#sent}, ${method} ${url.slice(0, 200)} ${body.slice(0, 600)}`;
  }

  #fail(request, why) {
    this.faults.push(`${why}\n  in ${this.#describe(request)}`);
  }
}
