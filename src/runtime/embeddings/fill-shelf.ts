import { Defect } from "../../core/defect.js";
import { toBytes } from "../../search/vector-set.js";
import { embed } from "../../upstream/index.js";
import type { Runtime } from "../runtime.js";
import { passagesOf } from "./passages.js";
import { idOf, numberOf, readVectors, type Shelf } from "./shelf.js";

// Small, so that a turn's query does not wait long behind one on a local server.
const PASSAGES_A_CALL = 32;
const AFTER_A_FAILURE = 8;
const TEXTS_A_PASS = 256;
const CALL_MS = 15_000;
/** The shelf of a replica that has died waits this long. */
const LEASE_MS = 20_000;

export const UNLIKE =
  "The model's vectors have another length than its earlier ones. Give a changed model a new name.";

export interface Attempt {
  readonly signal: AbortSignal;
  /** Whether the attempt before failed. Calls are then smaller, in case the endpoint is only slow. */
  readonly hasFailed: boolean;
}

/** Embeds some of a shelf's texts that have no vectors, the newest first. `taken`: another replica is at it. */
export async function fillShelf(
  runtime: Runtime,
  shelf: Shelf,
  { signal, hasFailed }: Attempt,
): Promise<"full" | "more" | "taken"> {
  const { corpus, setting } = shelf;
  const { owner, keys, subject } = corpus;
  const { vectors: store } = runtime.store.search;
  async function missing(): Promise<number[]> {
    const set = await readVectors(runtime, shelf);
    const places = new Map<number, number>();
    for (let at = keys.length - 1; at >= 0 && places.size <= TEXTS_A_PASS; at--)
      if (!set.has(keys[at] as number)) places.set(keys[at] as number, at);
    return [...places.values()];
  }
  if (subject) await store.keepOnly(subject, new Set(keys));
  if ((await missing()).length === 0) return "full";

  const upstream = runtime.upstreams.find(setting.upstream, owner.app);
  let lease = { shelf: idOf(shelf), until: runtime.now() + LEASE_MS };
  if (!(await store.take(lease, runtime.now()))) return "taken";
  try {
    const places = await missing();
    const waiting = (await corpus.read(places)).map(({ text, ...rest }) => ({
      ...rest,
      passages: passagesOf(text),
    }));
    while (waiting.length > 0) {
      let room = hasFailed ? AFTER_A_FAILURE : PASSAGES_A_CALL;
      const end = waiting.findIndex(({ passages }) => (room -= passages.length || 1) < 0);
      const batch = waiting.splice(0, end < 0 ? waiting.length : Math.max(1, end));
      const deadline = performance.now() + CALL_MS;
      const ask = (texts: readonly string[]) =>
        embed(upstream, setting.model, texts, {
          signal,
          timeoutMs: Math.max(1, deadline - performance.now()),
        });
      const vectors = await embedWhatItTakes(
        ask,
        batch.flatMap(({ passages }) => passages),
      );
      const dimensions = (vectors.find(Boolean) ?? (await ask([PROBE]))[0])?.length ?? 0;
      if (vectors.some((vector) => vector && vector.length !== dimensions))
        throw new Defect("model-unavailable", UNLIKE);
      const texts = batch.map(({ key, sessionId, passages }) => {
        const own = vectors.splice(0, passages.length).filter((vector) => vector !== undefined);
        return { key, sessionId, subjectId: subject?.id, bytes: toBytes(own) };
      });

      const renewedUntil = runtime.now() + LEASE_MS;
      const outcome = await store.add({
        lease,
        renewedUntil,
        owner,
        model: numberOf(setting),
        dimensions,
        texts,
      });
      if (outcome === "lost") return "taken";
      if (outcome === "unlike") throw new Defect("model-unavailable", UNLIKE);
      lease = { ...lease, until: renewedUntil };
    }
    return places.length > TEXTS_A_PASS ? "more" : "full";
  } finally {
    await store.release(lease);
  }
}

const PROBE = "Hello";
const FEWEST_CHARS = 100;

/** One text that a model refuses must not hold up the others: it is shortened, and at last goes without. */
async function embedWhatItTakes(
  ask: (texts: readonly string[]) => Promise<Float32Array[]>,
  texts: readonly string[],
): Promise<(Float32Array | undefined)[]> {
  const [text] = texts;
  if (text === undefined) return [];
  const vectors = await ask(texts).catch(() => undefined);
  if (vectors) return vectors;
  // This throws where the fault is the endpoint's.
  await ask([PROBE]);
  if (texts.length > 1) {
    const half = texts.length >> 1;
    return [
      ...(await embedWhatItTakes(ask, texts.slice(0, half))),
      ...(await embedWhatItTakes(ask, texts.slice(half))),
    ];
  }
  if (text.length >= FEWEST_CHARS)
    return embedWhatItTakes(ask, [text.slice(0, text.length >> 1).toWellFormed()]);
  return ask(texts).catch(() => ask([PROBE]).then(() => [undefined]));
}
