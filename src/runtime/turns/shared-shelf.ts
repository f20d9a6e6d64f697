import type { TurnHead } from "../../store/store.js";
import type { Runtime } from "../runtime.js";
import type { HeldConversation } from "../sources/held-conversation.js";

interface LastTurn {
  readonly id: string;
  readonly shelfId?: string;
  readonly turnsOnShelf: number;
  readonly refs?: ReadonlySet<string>;
}

/** Where a turn with no session puts its pieces, and which are there already. */
export interface SharedShelf {
  readonly shelfId?: string;
  readonly sharesWith?: string;
  readonly refs?: ReadonlySet<string>;
  /** Call it with the window's edges once it is stored, or with none if it was refused. */
  settle(edges?: ReadonlySet<string>): void;
}

// A shorter history costs less to write again than to share.
const FEWEST_EXCHANGES = 4;
const MOST_NEW_EXCHANGES = 3;
// Deleting a turn reads its whole shelf.
const TURNS_A_SHELF = 256;

/**
 * A turn whose held history goes on from one that this process has recorded for the same app and subject shares
 * a shelf with it, as a session's turns do. A history that is seen for the first time may never return, and is
 * stored in a few large pieces on the turn's own shelf.
 */
export function sharedShelf(
  runtime: Runtime,
  head: TurnHead,
  held: HeldConversation | undefined,
): SharedShelf | undefined {
  if (head.session !== undefined || !held || held.exchanges.length < FEWEST_EXCHANGES) return undefined;
  const lastTurns = runtime.caches.of<LastTurn>("last turn", head);
  const keyOf = (newer: number): string =>
    [1, 2].map((back) => held.exchanges.at(-newer - back)?.piece.ref).join();
  const keys = Array.from({ length: MOST_NEW_EXCHANGES + 1 }, (_, newer) => keyOf(newer));
  const found = keys.find((key) => lastTurns.get(key));
  const last = found === undefined ? undefined : lastTurns.get(found);
  const joined = last?.shelfId !== undefined && last.turnsOnShelf < TURNS_A_SHELF ? last : undefined;
  const shelfId = joined?.shelfId ?? (last && runtime.newId());
  return {
    shelfId,
    sharesWith: joined?.id,
    refs: joined?.refs,
    settle(edges) {
      if (found !== undefined) lastTurns.delete(found);
      if (!edges) return;
      const refs = shelfId === undefined ? undefined : edges;
      const turn = { id: head.id, shelfId, turnsOnShelf: (joined?.turnsOnShelf ?? 0) + 1, refs };
      lastTurns.set(keyOf(0), turn, 400 + 120 * (refs?.size ?? 0));
    },
  };
}
