import type * as Apps from "../../schemas/app.js";
import type { Page, PageQuery } from "../../schemas/common.js";
import type { Caller } from "../../schemas/keys.js";
import type { Summary } from "../../schemas/message.js";
import type { DiffQuery, TurnDiff } from "../../schemas/diff.js";
import type * as Replays from "../../schemas/replay.js";
import type { SearchHit, SearchQuery } from "../../schemas/search.js";
import type * as Sessions from "../../schemas/session.js";
import type * as Subjects from "../../schemas/subject.js";
import type * as Summaries from "../../schemas/summary.js";
import type { TokenCount, TokensRequest } from "../../schemas/tokens.js";
import type * as Turns from "../../schemas/turn.js";
import type * as Usage from "../../schemas/usage.js";
import { Listing } from "./listing.js";
import { path, type Query, queryString } from "./target.js";
import { type CallOptions, type ClientOptions, Transport } from "./transport.js";

export type TurnWithoutSteps = Omit<Turns.RecordedTurn, "steps"> & { stepCount: number };

/** The HTTP API, a method for each route. A refusal is thrown as a `RemoteDefect`. */
export class Client {
  private readonly transport: Transport;

  constructor(options: ClientOptions) {
    this.transport = new Transport(options);
  }

  // Turns

  async turn(request: Turns.TurnRequest, call?: CallOptions) {
    return this[request.dryRun ? "ask" : "write"]<Turns.Turn>("/turns", request, call);
  }

  async step(id: string, request: Turns.StepRequest, call?: CallOptions) {
    return this.write<Turns.Turn>(path`/turns/${id}/steps`, request, call);
  }

  async finish(id: string, request: Turns.FinishRequest = {}, call?: CallOptions) {
    return this.write<Turns.Finished>(path`/turns/${id}/finish`, request, call);
  }

  /** Each step holds a whole window, so read a long turn with `steps: "none"`, and its steps apart. */
  getTurn(id: string, call: CallOptions & { steps: "none" }): Promise<TurnWithoutSteps>;
  getTurn(id: string, call?: CallOptions & { steps?: "all" }): Promise<Turns.RecordedTurn>;
  async getTurn(id: string, call?: CallOptions & Turns.TurnReadQuery): Promise<unknown> {
    return this.get(path`/turns/${id}`, { steps: call?.steps }, call);
  }

  listSteps(id: string, query?: PageQuery, call?: CallOptions) {
    return this.list<Turns.StepItem>(path`/turns/${id}/steps`, query, call);
  }

  async getStep(id: string, step: number, call?: CallOptions) {
    return this.get<Turns.Step>(path`/turns/${id}/steps/${String(step)}`, {}, call);
  }

  /** The whole of a text that one of the turn's windows folded or cut. */
  async getResult(id: string, handle: string, call?: CallOptions) {
    return this.get<Turns.WholeText>(path`/turns/${id}/results/${handle}`, {}, call);
  }

  listTurns(query?: Turns.TurnQuery, call?: CallOptions) {
    return this.list<Turns.TurnItem>("/turns", query, call);
  }

  async deleteTurn(id: string, call?: CallOptions): Promise<void> {
    await this.delete(path`/turns/${id}`, call);
  }

  /** How the turn `id` differs from the turn `against`. A query can choose a step of each. */
  async diffTurns(id: string, against: string | DiffQuery, call?: CallOptions) {
    const query = typeof against === "string" ? { against } : against;
    return this.get<TurnDiff>(path`/turns/${id}/diff`, query, call);
  }

  async replayTurn(id: string, request: Replays.TurnReplayRequest, call?: CallOptions) {
    return this.ask<Replays.ReplayedTurn>(path`/turns/${id}/replay`, request, call);
  }

  /** Recorded turns under a candidate. Each of its `pages()` is a report with that page's counts. */
  replay(
    app: string,
    request: Replays.ReplayRequest,
    call?: CallOptions,
  ): Listing<Replays.ReplayItem, Replays.ReplayReport> {
    const target = path`/apps/${app}/replays`;
    return new Listing((cursor) => this.ask(target, { ...request, cursor }, call), request.cursor);
  }

  async countTokens(request: TokensRequest, call?: CallOptions) {
    return this.ask<TokenCount>("/tokens", request, call);
  }

  // Apps

  async register(app: string, definition: object, query?: { label?: string }, call?: CallOptions) {
    return this.put<Apps.Registered>(path`/apps/${app}` + queryString(query), definition, call);
  }

  async getApp(app: string, query?: Apps.VersionQuery, call?: CallOptions) {
    return this.get<Apps.App>(path`/apps/${app}`, query, call);
  }

  listApps(query?: PageQuery, call?: CallOptions) {
    return this.list<Apps.AppItem>("/apps", query, call);
  }

  listVersions(app: string, query?: PageQuery, call?: CallOptions) {
    return this.list<Apps.VersionItem>(path`/apps/${app}/versions`, query, call);
  }

  async setLabel(app: string, label: string, version: string | Apps.LabelRequest, call?: CallOptions) {
    return this.put<Apps.Label>(
      path`/apps/${app}/labels/${label}`,
      typeof version === "string" ? { version } : version,
      call,
    );
  }

  async getSkill(app: string, name: string, query?: Apps.VersionQuery, call?: CallOptions) {
    return this.get<Apps.NamedSkill>(path`/apps/${app}/skills/${name}`, query, call);
  }

  // Sessions

  listSessions(app: string, query?: Sessions.SessionQuery, call?: CallOptions) {
    return this.list<Sessions.SessionItem>(path`/apps/${app}/sessions`, query, call);
  }

  async getSession(app: string, session: string, call?: CallOptions) {
    return this.get<Sessions.Session>(path`/apps/${app}/sessions/${session}`, {}, call);
  }

  async updateSession(app: string, session: string, body: Sessions.SessionChange, call?: CallOptions) {
    const route = { method: "PATCH", path: path`/apps/${app}/sessions/${session}`, body } as const;
    return this.transport.send<Sessions.Session>(route, call);
  }

  async forkSession(app: string, session: string, request: Sessions.ForkRequest, call?: CallOptions) {
    return this.write<Sessions.Session>(path`/apps/${app}/sessions/${session}/forks`, request, call);
  }

  listMessages(app: string, session: string, query?: Sessions.MessageQuery, call?: CallOptions) {
    return this.list<Sessions.SessionMessage>(path`/apps/${app}/sessions/${session}/messages`, query, call);
  }

  async appendMessages(app: string, session: string, request: Sessions.AppendRequest, call?: CallOptions) {
    return this.write<Sessions.Appended>(path`/apps/${app}/sessions/${session}/messages`, request, call);
  }

  async getSummary(app: string, session: string, call?: CallOptions) {
    return this.get<Summary>(path`/apps/${app}/sessions/${session}/summary`, {}, call);
  }

  /** A body that asks a model for the next summary. Nothing is stored. */
  async requestSummary(app: string, session: string, request: Summaries.SummaryAsk, call?: CallOptions) {
    const target = path`/apps/${app}/sessions/${session}/summary/requests`;
    return this.ask<Summaries.SummaryRequest>(target, request, call);
  }

  async setSummary(app: string, session: string, summary: Summaries.SummaryChange, call?: CallOptions) {
    return this.put<Summary>(path`/apps/${app}/sessions/${session}/summary`, summary, call);
  }

  async deleteSession(app: string, session: string, call?: CallOptions): Promise<void> {
    await this.delete(path`/apps/${app}/sessions/${session}`, call);
  }

  // Subjects

  listSubjects(app: string, query?: Sessions.NameQuery, call?: CallOptions) {
    return this.list<Subjects.SubjectItem>(path`/apps/${app}/subjects`, query, call);
  }

  listMemory(app: string, subject: string, query?: PageQuery, call?: CallOptions) {
    return this.list<Subjects.MemoryEntry>(path`/apps/${app}/subjects/${subject}/memory`, query, call);
  }

  async addMemory(app: string, subject: string, entry: Subjects.MemoryRequest, call?: CallOptions) {
    return this.write<Subjects.MemoryEntry>(path`/apps/${app}/subjects/${subject}/memory`, entry, call);
  }

  async editMemory(
    app: string,
    subject: string,
    id: string,
    entry: Subjects.MemoryRequest,
    call?: CallOptions,
  ) {
    return this.put<Subjects.MemoryEntry>(path`/apps/${app}/subjects/${subject}/memory/${id}`, entry, call);
  }

  async deleteMemory(app: string, subject: string, id: string, call?: CallOptions): Promise<void> {
    await this.delete(path`/apps/${app}/subjects/${subject}/memory/${id}`, call);
  }

  searchSubject(app: string, subject: string, query: SearchQuery, call?: CallOptions) {
    return this.list<SearchHit>(path`/apps/${app}/subjects/${subject}/search`, query, call);
  }

  listState(app: string, subject: string, query?: PageQuery, call?: CallOptions) {
    return this.list<Subjects.StateValue>(path`/apps/${app}/subjects/${subject}/state`, query, call);
  }

  async getState(app: string, subject: string, block: string, call?: CallOptions) {
    return this.get<Subjects.StateValue>(path`/apps/${app}/subjects/${subject}/state/${block}`, {}, call);
  }

  async setState(app: string, subject: string, block: string, value: unknown, call?: CallOptions) {
    return this.put<Subjects.StateValue>(
      path`/apps/${app}/subjects/${subject}/state/${block}`,
      { value },
      call,
    );
  }

  async deleteState(app: string, subject: string, block: string, call?: CallOptions): Promise<void> {
    await this.delete(path`/apps/${app}/subjects/${subject}/state/${block}`, call);
  }

  async exportSubject(app: string, subject: string, call?: CallOptions) {
    return this.get<Subjects.SubjectExport>(path`/apps/${app}/subjects/${subject}`, {}, call);
  }

  async eraseSubject(app: string, subject: string, call?: CallOptions): Promise<void> {
    await this.delete(path`/apps/${app}/subjects/${subject}`, call);
  }

  // Usage

  async addFeedback(id: string, feedback: Usage.FeedbackRequest, call?: CallOptions) {
    return this.ask<Usage.Feedback>(path`/turns/${id}/feedback`, feedback, call);
  }

  async getUsage(app: string, query?: Usage.UsageQuery, call?: CallOptions) {
    return this.get<Usage.UsageReport>(path`/apps/${app}/usage`, query, call);
  }

  async getAdvice(app: string, query?: Usage.AdviceQuery, call?: CallOptions) {
    return this.get<Usage.AdviceList>(path`/apps/${app}/advice`, query, call);
  }

  // Operations

  async getCaller(call?: CallOptions) {
    return this.get<Caller>("/caller", {}, call);
  }

  /** Resolves where the process is up. */
  async checkHealth(call?: CallOptions): Promise<void> {
    await this.get("/healthz", {}, call);
  }

  /** Resolves where the service can reach its store. */
  async checkReady(call?: CallOptions): Promise<void> {
    await this.get("/readyz", {}, call);
  }

  /** In Prometheus's text format. */
  async getMetrics(call?: CallOptions) {
    return this.transport.send<string>({ method: "GET", path: "/metrics", text: true }, call);
  }

  private get<Answer>(path: string, query?: Query, call?: CallOptions) {
    return this.transport.send<Answer>({ method: "GET", path: path + queryString(query) }, call);
  }

  private list<Item>(path: string, query?: Query & PageQuery, call?: CallOptions): Listing<Item> {
    return new Listing((cursor) => this.get<Page<Item>>(path, { ...query, cursor }, call), query?.cursor);
  }

  /** A POST that is safe to repeat as it is. */
  private ask<Answer>(path: string, body: unknown, call?: CallOptions) {
    return this.transport.send<Answer>({ method: "POST", path, body }, call);
  }

  private write<Answer>(path: string, body: unknown, call?: CallOptions) {
    return this.transport.send<Answer>({ method: "POST", path, body, keyed: true }, call);
  }

  private put<Answer>(path: string, body: unknown, call?: CallOptions) {
    return this.transport.send<Answer>({ method: "PUT", path, body }, call);
  }

  private delete(path: string, call?: CallOptions) {
    return this.transport.send<unknown>({ method: "DELETE", path }, call);
  }
}
