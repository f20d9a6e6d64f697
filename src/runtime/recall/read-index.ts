import { type Pausable, paced } from "../../base/pace.js";
import { type IndexBlock, MessageIndex } from "../../search/message-index.js";
import type { SearchScope } from "../../store/search/index.js";
import type { Owner } from "../caches.js";
import type { Runtime } from "../runtime.js";

/** Whose messages are searched. */
export type Searcher = Owner & SearchScope;

/** The index as the store has it now. This process keeps it, and reads only the blocks that are new. */
export async function readIndex(
  runtime: Runtime,
  of: Searcher,
): Promise<{ index: MessageIndex; revision: number }> {
  const { app, subject } = of;
  const cache = runtime.caches.of<MessageIndex>("index", subject === undefined ? of : { app, subject });
  for (let index = cache.get(""); ;) {
    const read = await runtime.store.search.readBlocks(of, index?.runs.at(-1));
    if (!read) return { index: new MessageIndex(), revision: 0 };
    if (index && index.epoch !== read.epoch) {
      index = undefined;
      continue;
    }
    index ??= new MessageIndex(read.epoch);
    if (read.blocks.length > 0) {
      await paced(addAll(index, read.blocks));
      cache.set("", index, Math.min(index.bytes, runtime.caches.largestCharge));
    }
    if (!read.hasMore) return { index, revision: read.revision };
  }
}

function* addAll(index: MessageIndex, blocks: readonly IndexBlock[]): Pausable<void> {
  for (const block of blocks) yield index.add(block);
}
