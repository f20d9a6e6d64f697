import { KIND } from "../../base/rope.js";
import { Packer } from "../../records/pack.js";
import type { StoredWindow, TurnHead } from "../../store/store.js";
import type { Caches, OwnedCache } from "../caches.js";

/** What else is known of a window's shelf. */
interface ShelfFacts {
  /** Its session's. One that is being created has none yet. */
  readonly epoch?: number;
  /** Windows that are stored on it. */
  readonly neighbours: readonly Pick<StoredWindow, "refs">[];
  /** More pieces that are. */
  readonly refs?: ReadonlySet<string>;
  /** Whether later windows will share most of this one. */
  readonly isShared: boolean;
}

interface LastWritten {
  readonly epoch?: number;
  readonly refs: ReadonlySet<string>;
}

/** The pieces that a window need not write again, because this process knows them to be stored. */
export class KnownPieces {
  readonly packer: Packer;
  private readonly ofApp: OwnedCache<true>;
  private readonly lastWritten: OwnedCache<LastWritten>;

  constructor(
    caches: Caches,
    private readonly head: TurnHead,
    private readonly shelf: ShelfFacts,
  ) {
    this.ofApp = caches.of("pieces", { app: head.app });
    this.lastWritten = caches.of("shelf", head);
    // An app's pieces are never removed, nor a turn's while it is there. A session's are removed only with a new
    // epoch, which makes the write stale.
    const last = this.lastWritten.get(head.sessionId ?? head.id);
    const lastRefs = last && last.epoch === shelf.epoch ? last.refs : shelf.refs;
    let nearby: Set<string> | undefined;
    const isStored = (ref: string): boolean =>
      lastRefs?.has(ref) ||
      (ref[0] === KIND.fixed && this.ofApp.get(ref)) ||
      (nearby ??= new Set(shelf.neighbours.flatMap(({ refs }) => refs))).has(ref);
    this.packer = new Packer(isStored, shelf.isShared);
  }

  /** Call it once the write is durable. */
  rememberWritten(): void {
    const { head, packer } = this;
    const { epoch, neighbours } = this.shelf;
    for (const { ref } of packer.appPieces) this.ofApp.set(ref, true, 100);
    // Most turns with no session have no second window.
    if (epoch === undefined && neighbours.length === 0) return;
    this.lastWritten.set(
      head.sessionId ?? head.id,
      { epoch, refs: packer.edges },
      300 + 120 * packer.edges.size,
    );
  }
}
