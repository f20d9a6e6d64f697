import { paced } from "../../base/pace.js";
import { Defect } from "../../core/defect.js";
import type { Warning } from "../../core/receipt.js";
import type { UpstreamModel } from "../../core/settings.js";
import type { SeenMeaning } from "../../records/window-record.js";
import { type Meaning, NO_MEANING, readMeaning, writeMeaning } from "../../search/meaning.js";
import { embed } from "../../upstream/index.js";
import type { Runtime } from "../runtime.js";
import type { Corpus } from "./corpus.js";
import { want } from "./embedder.js";
import { UNLIKE } from "./fill-shelf.js";
import { passagesOf } from "./passages.js";
import { numberOf, readVectors } from "./shelf.js";

/** What one query means to each ranking. It never fails: where it cannot tell, words rank alone. */
export interface QueryMeaning {
  /** The corpora are made only where they are needed. */
  in(corpora: () => readonly Corpus[]): Promise<Meaning>;
  /** What to record, once all have asked. */
  seen(): SeenMeaning | undefined;
}

const BY_WORDS: QueryMeaning = { in: async () => NO_MEANING, seen: () => undefined };

const QUERY_MS = 1000;
const NEAREST = 200;
const CHARS_OF_A_CAUSE = 300;

/** The query is embedded once, when a ranking first has texts to compare it with. */
export function meaningOf(
  runtime: Runtime,
  app: string,
  setting: UpstreamModel | undefined,
  text = "",
): QueryMeaning {
  const passages = setting ? passagesOf(text, 2) : [];
  if (!setting || passages.length === 0) return BY_WORDS;
  const all = new Map<number, number>();
  let [query, failure]: [Promise<Float32Array | undefined>?, string?] = [];
  const ask = async () => {
    const upstream = runtime.upstreams.find(setting.upstream, app);
    // What a long message asks is at its start or its end.
    const [start, end] = await embed(upstream, setting.model, passages, { timeoutMs: QUERY_MS });
    return start?.map((value, n) => value + (end?.[n] ?? 0));
  };
  const fail = (error: unknown): undefined => {
    if (!(error instanceof Defect)) throw error;
    failure = error.detail.slice(0, CHARS_OF_A_CAUSE);
  };

  return {
    async in(corpora) {
      for (const corpus of corpora()) {
        if (corpus.keys.length === 0) continue;
        const [vector, set] = await Promise.all([
          (query ??= ask().catch(fail)),
          readVectors(runtime, { corpus, setting }),
        ]);
        if (!vector) break;
        if (set.dimensions > 0 && set.dimensions !== vector.length) {
          failure = UNLIKE;
          continue;
        }
        const { near, hasAll } = await paced(set.nearest(vector, corpus.keys, NEAREST));
        if (!hasAll) want(runtime, { corpus, setting });
        for (const [place, nearness] of near)
          all.set((corpus.rankedAs ?? corpus.keys)[place] as number, nearness);
      }
      return all;
    },
    seen: () => query && { model: numberOf(setting), near: writeMeaning(all), failure },
  };
}

/** A replay's. It calls no endpoint, so it has only what its turn found with the same model. */
export function recordedMeaning(setting: UpstreamModel | undefined, recorded?: SeenMeaning): QueryMeaning {
  if (!setting) return BY_WORDS;
  const model = numberOf(setting);
  const failure = "A replay calls no endpoint, and its turn did not rank by this model.";
  const seen = recorded?.model === model ? recorded : { model, near: "", failure };
  const meaning = readMeaning(seen.near);
  let wasNeeded = false;
  return {
    async in(corpora) {
      wasNeeded ||= corpora().some(({ keys }) => keys.length > 0);
      return meaning;
    },
    seen: () => (wasNeeded ? seen : undefined),
  };
}

export function meaningWarnings({ failure }: Partial<SeenMeaning> = {}): Warning[] {
  return failure === undefined
    ? []
    : [{ code: "embeddings-unavailable", message: `It was ranked by words alone. ${failure}` }];
}
