import type { z } from "zod";
import { LabelParams, LabelRequest, RegisterQuery, VersionQuery, SkillParams } from "../../schemas/app.js";
import type { App, Label, NamedSkill, Registered } from "../../schemas/app.js";
import { PageQuery, ResultParams, StepParams, TurnParams, type Page } from "../../schemas/common.js";
import { DiffQuery, type TurnDiff } from "../../schemas/diff.js";
import type { Summary } from "../../schemas/message.js";
import { type SearchHit, SearchQuery } from "../../schemas/search.js";
import * as Sessions from "../../schemas/session.js";
import * as Subjects from "../../schemas/subject.js";
import { SummaryAsk, SummaryChange, type SummaryRequest } from "../../schemas/summary.js";
import { TokensRequest, type TokenCount } from "../../schemas/tokens.js";
import * as Turns from "../../schemas/turn.js";
import * as Usage from "../../schemas/usage.js";
import type { TurnWithoutSteps } from "../client/client.js";
import { Listing } from "../client/listing.js";
import { parseExact, stringifyExact, type JsonObject } from "../base/json.js";
import type { AppConfig, PrivatePath, Schema } from "../definition/index.js";
import { readApp, readSkill, setLabel } from "../runtime/apps/apps.js";
import { diffTurns } from "../runtime/replay/diff.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Call } from "../runtime/access.js";
import { searchSubject } from "../runtime/recall/search.js";
import { forkSession } from "../runtime/sessions/forks.js";
import { appendMessages, listMessages } from "../runtime/sessions/messages.js";
import { changeSession, deleteSession, listSessions, readSession } from "../runtime/sessions/sessions.js";
import { addMemory, deleteMemory, editMemory, listMemory } from "../runtime/subjects/memory.js";
import { deleteState, listState, putState, readState } from "../runtime/subjects/state.js";
import { eraseSubject, exportSubject, listSubjects } from "../runtime/subjects/subjects.js";
import { requestSummary } from "../runtime/summaries/request.js";
import { putSummary, readSummary } from "../runtime/summaries/summary.js";
import { advise } from "../runtime/usage/advice/advise.js";
import { countTokens } from "../runtime/usage/count-tokens.js";
import { addFeedback } from "../runtime/usage/feedback.js";
import { readUsageReport } from "../runtime/usage/usage-report.js";
import * as turns from "../runtime/turns/index.js";
import type { Lifetime, Listener, ListenOptions } from "./lifetime.js";
import { readRequest, withJsonSchemas, type TurnInput } from "./requests.js";

export type WriteOptions = Pick<Call, "idempotencyKey" | "traceparent">;

/** One app in this process. The methods are those of `Client`, without the app's name. */
export class AppRuntime<Scope = JsonObject> {
  readonly app: string;
  /** What `createRuntime` registered, with its warnings. */
  readonly registered: Registered;
  readonly #lifetime: Lifetime;

  constructor(lifetime: Lifetime, registered: Registered) {
    this.app = registered.app;
    this.registered = registered;
    this.#lifetime = lifetime;
  }

  // Turns

  turn(request: TurnInput<Scope>, options?: WriteOptions): Promise<Turns.Turn> {
    return this.#use(async (runtime) => {
      const body = this.#read(Turns.TurnRequest, withJsonSchemas(request));
      // A child turn takes its parent's app.
      if (body.parent === undefined) body.app ??= this.app;
      return (await turns.openTurn(runtime, body, options)).toData() as Turns.Turn;
    });
  }

  step(id: string, request: Turns.StepRequest, options?: WriteOptions): Promise<Turns.Turn> {
    return this.#use(async (runtime) => {
      const answer = await turns.stepTurn(
        runtime,
        this.#id(id),
        this.#read(Turns.StepRequest, request),
        options,
      );
      return answer.toData() as Turns.Turn;
    });
  }

  finish(id: string, request: Turns.FinishRequest = {}, options?: WriteOptions): Promise<Turns.Finished> {
    return this.#use((runtime) =>
      turns.finishTurn(runtime, this.#id(id), this.#read(Turns.FinishRequest, request), options),
    );
  }

  getTurn(id: string, query: { steps: "none" }): Promise<TurnWithoutSteps>;
  getTurn(id: string, query?: { steps?: "all" }): Promise<Turns.RecordedTurn>;
  getTurn(id: string, query: Turns.TurnReadQuery = {}): Promise<unknown> {
    return this.#use(async (runtime) =>
      (await turns.readTurn(runtime, this.#id(id), {}, this.#read(Turns.TurnReadQuery, query))).toData(),
    );
  }

  listSteps(id: string, query?: PageQuery): Listing<Turns.StepItem> {
    return this.#list(PageQuery, query, (runtime, page) => turns.listSteps(runtime, this.#id(id), page));
  }

  getStep(id: string, step: number): Promise<Turns.Step> {
    return this.#use(async (runtime) => {
      const named = this.#read(StepParams, { id, step });
      return (await turns.readStep(runtime, named.id, named.step)).toData() as Turns.Step;
    });
  }

  getResult(id: string, handle: string): Promise<Turns.WholeText> {
    return this.#use((runtime) =>
      turns.readHandle(runtime, id, this.#read(ResultParams, { id, handle }).handle),
    );
  }

  listTurns(query?: Turns.TurnQuery): Listing<Turns.TurnItem> {
    return this.#list(Turns.TurnQuery, query, (runtime, page) =>
      turns.listTurns(runtime, { app: this.app, ...page }),
    );
  }

  deleteTurn(id: string): Promise<void> {
    return this.#use((runtime) => turns.deleteTurn(runtime, this.#id(id)));
  }

  diffTurns(id: string, against: string | DiffQuery): Promise<TurnDiff> {
    const query = typeof against === "string" ? { against } : against;
    return this.#use((runtime) => diffTurns(runtime, this.#id(id), this.#read(DiffQuery, query)));
  }

  countTokens(request: TokensRequest): Promise<TokenCount> {
    return this.#use((runtime) =>
      countTokens(runtime, { app: this.app, ...this.#read(TokensRequest, request) }),
    );
  }

  // Versions

  register<S extends Schema = JsonObject, Private extends PrivatePath<S> = never, States = JsonObject>(
    definition: AppConfig<S, Private, States>,
    query: { label?: string } = {},
  ): Promise<Registered> {
    return this.#use(async ({ versions }) => {
      const { label } = this.#read(RegisterQuery, query);
      return versions.register(this.app, definition, label);
    });
  }

  getApp(query: VersionQuery = {}): Promise<App> {
    return this.#use(async (runtime) => {
      const app = await readApp(runtime, this.app, this.#read(VersionQuery, query).version);
      // The caller may well edit a definition that it has read, and the runtime's own is cached.
      return parseExact(stringifyExact(app)) as App;
    });
  }

  setLabel(label: string, version: string | LabelRequest): Promise<Label> {
    const request = typeof version === "string" ? { version } : version;
    return this.#use((runtime) =>
      setLabel(runtime, { ...this.#name(LabelParams, { label }), ...this.#read(LabelRequest, request) }),
    );
  }

  getSkill(name: string, query: VersionQuery = {}): Promise<NamedSkill> {
    return this.#use((runtime) =>
      readSkill(runtime, { ...this.#name(SkillParams, { name }), ...this.#read(VersionQuery, query) }),
    );
  }

  // Sessions

  listSessions(query?: Sessions.SessionQuery): Listing<Sessions.SessionItem> {
    return this.#list(Sessions.SessionQuery, query, (runtime, page) => listSessions(runtime, this.app, page));
  }

  getSession(session: string): Promise<Sessions.Session> {
    return this.#use((runtime) => readSession(runtime, this.#session(session)));
  }

  updateSession(session: string, change: Sessions.SessionChange): Promise<Sessions.Session> {
    return this.#use((runtime) =>
      changeSession(runtime, this.#session(session), this.#read(Sessions.SessionChange, change)),
    );
  }

  forkSession(
    session: string,
    fork: Sessions.ForkRequest,
    options?: WriteOptions,
  ): Promise<Sessions.Session> {
    return this.#use((runtime) =>
      forkSession(runtime, this.#session(session), this.#read(Sessions.ForkRequest, fork), options),
    );
  }

  listMessages(session: string, query?: Sessions.MessageQuery): Listing<Sessions.SessionMessage> {
    return this.#list(Sessions.MessageQuery, query, (runtime, page) =>
      listMessages(runtime, this.#session(session), page),
    );
  }

  appendMessages(session: string, request: Sessions.AppendRequest, options?: WriteOptions) {
    return this.#use((runtime) =>
      appendMessages(runtime, this.#session(session), this.#read(Sessions.AppendRequest, request), options),
    );
  }

  getSummary(session: string): Promise<Summary> {
    return this.#use((runtime) => readSummary(runtime, this.#session(session)));
  }

  requestSummary(session: string, ask: SummaryAsk): Promise<SummaryRequest> {
    return this.#use((runtime) =>
      requestSummary(runtime, this.#session(session), this.#read(SummaryAsk, ask)),
    );
  }

  setSummary(session: string, summary: SummaryChange): Promise<Summary> {
    return this.#use((runtime) =>
      putSummary(runtime, this.#session(session), this.#read(SummaryChange, summary)),
    );
  }

  deleteSession(session: string): Promise<void> {
    return this.#use((runtime) => deleteSession(runtime, this.#session(session)));
  }

  // Subjects

  listSubjects(query?: Sessions.NameQuery): Listing<Subjects.SubjectItem> {
    return this.#list(Sessions.NameQuery, query, (runtime, page) => listSubjects(runtime, this.app, page));
  }

  listMemory(subject: string, query?: PageQuery): Listing<Subjects.MemoryEntry> {
    return this.#list(PageQuery, query, (runtime, page) => listMemory(runtime, this.#subject(subject), page));
  }

  addMemory(subject: string, entry: Subjects.MemoryRequest, options?: WriteOptions) {
    return this.#use((runtime) =>
      addMemory(runtime, this.#subject(subject), this.#read(Subjects.MemoryRequest, entry), options),
    );
  }

  editMemory(subject: string, id: string, entry: Subjects.MemoryRequest): Promise<Subjects.MemoryEntry> {
    return this.#use((runtime) =>
      editMemory(runtime, this.#entry(subject, id), this.#read(Subjects.MemoryRequest, entry)),
    );
  }

  deleteMemory(subject: string, id: string): Promise<void> {
    return this.#use((runtime) => deleteMemory(runtime, this.#entry(subject, id)));
  }

  searchSubject(subject: string, query: SearchQuery): Listing<SearchHit> {
    return this.#list(SearchQuery, query, (runtime, page) =>
      searchSubject(runtime, this.#subject(subject), page),
    );
  }

  listState(subject: string, query?: PageQuery): Listing<Subjects.StateValue> {
    return this.#list(PageQuery, query, (runtime, page) => listState(runtime, this.#subject(subject), page));
  }

  getState(subject: string, block: string): Promise<Subjects.StateValue> {
    return this.#use((runtime) => readState(runtime, this.#block(subject, block)));
  }

  setState(subject: string, block: string, value: unknown): Promise<Subjects.StateValue> {
    return this.#use((runtime) =>
      putState(runtime, this.#block(subject, block), this.#read(Subjects.StateRequest, { value })),
    );
  }

  deleteState(subject: string, block: string): Promise<void> {
    return this.#use((runtime) => deleteState(runtime, this.#block(subject, block)));
  }

  exportSubject(subject: string): Promise<Subjects.SubjectExport> {
    return this.#use(async (runtime) => {
      let json = "";
      for await (const part of await exportSubject(runtime, this.#subject(subject))) json += part;
      return parseExact(json) as Subjects.SubjectExport;
    });
  }

  eraseSubject(subject: string): Promise<void> {
    return this.#use((runtime) => eraseSubject(runtime, this.#subject(subject)));
  }

  // Usage

  addFeedback(id: string, feedback: Usage.FeedbackRequest): Promise<Usage.Feedback> {
    return this.#use((runtime) =>
      addFeedback(runtime, this.#id(id), this.#read(Usage.FeedbackRequest, feedback)),
    );
  }

  getUsage(query: Usage.UsageQuery = {}): Promise<Usage.UsageReport> {
    return this.#use((runtime) => readUsageReport(runtime, this.app, this.#read(Usage.UsageQuery, query)));
  }

  getAdvice(query: Usage.AdviceQuery = {}): Promise<Usage.AdviceList> {
    return this.#use((runtime) => advise(runtime, this.app, this.#read(Usage.AdviceQuery, query)));
  }

  /** Serves the HTTP API and Studio from this runtime, its functions included. */
  listen(options: ListenOptions = {}): Promise<Listener> {
    return this.#lifetime.listen(options);
  }

  /** Lets calls in flight finish, stops listening and closes the database. */
  close(): Promise<void> {
    return this.#lifetime.close();
  }

  #use<T>(work: (runtime: Runtime) => Promise<T>): Promise<T> {
    return this.#lifetime.use(work);
  }

  #read<S extends z.ZodType>(schema: S, value: unknown): z.output<S> {
    return readRequest(schema, value, this.#lifetime.limits);
  }

  #name<S extends z.ZodType>(schema: S, names: object): z.output<S> {
    return this.#read(schema, { app: this.app, ...names });
  }

  #id = (id: string) => this.#read(TurnParams, { id }).id;
  #session = (session: string) => this.#name(Sessions.SessionParams, { session });
  #subject = (subject: string) => this.#name(Subjects.SubjectParams, { subject });
  #entry = (subject: string, id: string) => this.#name(Subjects.MemoryParams, { subject, id });
  #block = (subject: string, block: string) => this.#name(Subjects.StateParams, { subject, block });

  #list<S extends z.ZodType, Item>(
    schema: S,
    query: PageQuery | undefined,
    readPage: (runtime: Runtime, query: z.output<S>) => Promise<Page<Item>>,
  ): Listing<Item> {
    return new Listing(
      (cursor) => this.#use((runtime) => readPage(runtime, this.#read(schema, { ...query, cursor }))),
      query?.cursor,
    );
  }
}
