import { setMaxListeners } from "node:events";
import { Defect } from "../../core/defect.js";
import type { UpstreamModel } from "../../core/settings.js";
import { type Background, type OnError, repeat } from "../background/repeat.js";
import { readIndex } from "../recall/read-index.js";
import type { Runtime } from "../runtime.js";
import { readSources } from "../sources/read-sources.js";
import { appMemoryOf, type Corpus, memoryOf, messagesOf, offersOf } from "./corpus.js";
import { type Attempt, fillShelf, UNLIKE } from "./fill-shelf.js";
import { idOf, numberOf, type Shelf } from "./shelf.js";

const POLL_MS = 250;
const LONGEST_REST_MS = 10_000;
const MOST_WANTED = 256;
const WANTED_AT_ONCE = 8;

const wanted = new WeakMap<Runtime, Map<string, Shelf>>();

/** Asks for a shelf that a turn found wanting. Should this be lost, the next such turn asks again. */
export function want(runtime: Runtime, shelf: Shelf): void {
  const shelves = wanted.get(runtime);
  // Agents offer different parts of one shelf.
  if (shelves && shelves.size < MOST_WANTED) shelves.set(`${idOf(shelf)} ${shelf.corpus.keys[0]}`, shelf);
}

/** Embeds what turns have asked for, and all the text of each app whose live defaults have `embeddings`. */
export class Embedder {
  private readonly stopping = new AbortController();
  private readonly shelves = new Map<string, Shelf>();
  /** Each app's live version, and the setting in its defaults. */
  private readonly apps = new Map<string, { version: string; setting?: UpstreamModel }>();
  /** By app and model, while they fail. */
  private readonly rests = new Map<string, { ms: number; until: number }>();

  constructor(
    private readonly runtime: Runtime,
    private readonly onError: OnError,
  ) {
    wanted.set(runtime, this.shelves);
    setMaxListeners(0, this.stopping.signal);
  }

  start(): Background {
    const polling = repeat(
      async () => this.runtime.upstreams.hasAny && this.embedSome(),
      POLL_MS,
      this.onError,
    );
    return { stop: () => (this.stopping.abort(), polling.stop()) };
  }

  /** Answers whether more can be done at once. */
  async embedSome(): Promise<boolean> {
    const work: Promise<boolean>[] = [];
    for (const { app, version } of await this.runtime.store.search.vectors.liveVersions()) {
      if (this.apps.get(app)?.version !== version) await this.learn(app, version).catch(this.onError);
      const { setting } = this.apps.get(app) ?? {};
      if (setting)
        work.push(this.unlessResting(app, setting, (attempt) => this.catchUp(app, setting, attempt)));
    }
    for (const [id, shelf] of [...this.shelves].slice(0, WANTED_AT_ONCE)) {
      // It goes to the back, and stays there unless it is filled.
      this.shelves.delete(id);
      this.shelves.set(id, shelf);
      const fill = async (attempt: Attempt) => {
        const state = await fillShelf(this.runtime, shelf, attempt);
        if (state === "full" && this.shelves.get(id) === shelf) this.shelves.delete(id);
        return state !== "taken";
      };
      work.push(this.unlessResting(shelf.corpus.owner.app, shelf.setting, fill));
    }
    return (await Promise.all(work)).includes(true);
  }

  private async learn(app: string, name: string): Promise<void> {
    const version = await this.runtime.versions.resolve(app, name);
    const { defaults, workspace, agents } = version.definition;
    const setting = defaults?.embeddings;
    this.apps.set(app, { version: name, setting });
    for (const agent of agents.values()) {
      const own = agent.settings.embeddings ?? setting;
      if (own)
        for (const corpus of Object.values(offersOf(version, agent)))
          want(this.runtime, { corpus, setting: own });
    }
    if (setting) want(this.runtime, { corpus: appMemoryOf(app, workspace), setting });
  }

  private async catchUp(app: string, setting: UpstreamModel, attempt: Attempt): Promise<boolean> {
    const { runtime } = this;
    const { vectors: store } = runtime.store.search;
    const model = numberOf(setting);
    const fill = async (corpus: Corpus, row: { revision: number } & ({ scope: string } | { id: string })) => {
      const state = await fillShelf(runtime, { corpus, setting }, attempt);
      if (state === "full") await store.markEmbedded({ ...row, model });
      return state !== "taken";
    };
    const { scopes, subjects } = await store.waiting(app, model);
    const work = [
      ...scopes.map(async ({ scope, revision, subject, session }) => {
        const searcher = {
          app,
          subject: subject ?? undefined,
          session: session ?? undefined,
          sessionId: scope,
        };
        const { index } = await readIndex(runtime, searcher);
        return fill(messagesOf(runtime, searcher, index, index.within({ revision })), { scope, revision });
      }),
      ...subjects.map(async ({ id, revision, subject }) => {
        const { entries } = await readSources(runtime, { app, subject }, 0);
        return fill(memoryOf({ app, subject }, entries), { id, revision });
      }),
    ];
    // None may still be writing when a failure ends the pass.
    await Promise.allSettled(work);
    return (await Promise.all(work)).includes(true);
  }

  private async unlessResting(
    app: string,
    setting: UpstreamModel,
    work: (attempt: Attempt) => Promise<boolean>,
  ): Promise<boolean> {
    const key = `${numberOf(setting)} ${app}`;
    const rest = this.rests.get(key);
    if (rest && this.runtime.now() < rest.until) return false;
    try {
      const more = await work({ signal: this.stopping.signal, hasFailed: rest !== undefined });
      this.rests.delete(key);
      return more;
    } catch (error) {
      const ms = Math.min(LONGEST_REST_MS, 2 * (rest?.ms ?? POLL_MS));
      this.rests.set(key, { ms, until: this.runtime.now() + ms });
      // What an endpoint answered may quote a user, and must stay out of the log.
      const isQuoting =
        error instanceof Defect && error.defect === "model-unavailable" && error.detail !== UNLIKE;
      const told = `The upstream ${JSON.stringify(setting.upstream)} did not embed a batch. A turn's warning has the cause.`;
      if (!this.stopping.signal.aborted)
        this.onError(isQuoting ? new Defect("model-unavailable", told) : error);
      return false;
    }
  }
}
