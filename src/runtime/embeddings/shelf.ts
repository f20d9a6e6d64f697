import { hash } from "node:crypto";
import { type Pausable, paced } from "../../base/pace.js";
import type { UpstreamModel } from "../../core/settings.js";
import { keyOf } from "../../search/meaning.js";
import { VectorSet } from "../../search/vector-set.js";
import type { Runtime } from "../runtime.js";
import type { Corpus } from "./corpus.js";

/** A corpus under one model. Another model's vectors are on another shelf, so they never mix. */
export interface Shelf {
  readonly corpus: Corpus;
  readonly setting: UpstreamModel;
}

/** Never 0, which the store keeps for "none". */
export function numberOf({ upstream, model }: UpstreamModel): number {
  return keyOf(JSON.stringify([upstream, model])) || 1;
}

export function idOf({ corpus: { owner, name }, setting: { upstream, model } }: Shelf): string {
  return hash("sha256", JSON.stringify([owner.app, name, upstream, model]), "base64url").slice(0, 22);
}

/** A shelf's vectors. This process keeps them, and reads only those that are new. */
export async function readVectors({ caches, store }: Runtime, shelf: Shelf): Promise<VectorSet> {
  const id = idOf(shelf);
  const cache = caches.of<{ set: VectorSet; position: number }>("vectors", shelf.corpus.owner);
  const known = cache.get(id) ?? { set: new VectorSet(), position: 0 };
  for (let hasMore = true; hasMore;) {
    const read = await store.search.vectors.read(id, known.position);
    function* addAll(): Pausable<void> {
      for (const { key, dimensions, bytes, position } of read.vectors) {
        known.set.add(key, dimensions, bytes);
        known.position = Math.max(known.position, position);
        yield;
      }
    }
    await paced(addAll());
    if (read.vectors.length > 0) cache.set(id, known, Math.min(known.set.bytes, caches.largestCharge));
    ({ hasMore } = read);
  }
  return known.set;
}
