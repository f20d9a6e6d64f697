import { KIND } from "../../base/rope.js";
import { Packer } from "../../records/pack.js";
import type { StoredWindow, TurnHead } from "../../store/store.js";
import type { Caches, OwnedCache } from "../caches.js";

interface LastWritten {
  readonly epoch?: number;
  readonly refs: ReadonlySet<string>;
}

/** The pieces that a window need not write again, because this process knows them to be stored. */
export class KnownPieces {
  readonly packer: Packer;
  private readonly ofApp: OwnedCache<true>;
  private readonly ofSession: OwnedCache<LastWritten>;

  /** `neighbours` are stored windows on the same shelf. A session that is being created has no `epoch` yet. */
  constructor(
    caches: Caches,
    private readonly head: TurnHead,
    private readonly epoch: number | undefined,
    neighbours: readonly StoredWindow[],
  ) {
    this.ofApp = caches.of("pieces", { app: head.app });
    this.ofSession = caches.of("shelf", head);
    // An app's pieces are never removed. A session's are removed only with a new epoch, which makes the write stale.
    const last = this.ofSession.get(head.sessionId ?? "");
    const lastRefs = last?.epoch === epoch ? last?.refs : undefined;
    let nearby: Set<string> | undefined;
    const isStored = (ref: string): boolean =>
      lastRefs?.has(ref) ||
      (ref[0] === KIND.fixed && this.ofApp.get(ref)) ||
      (nearby ??= new Set(neighbours.flatMap(({ refs }) => refs))).has(ref);
    this.packer = new Packer(isStored, head.sessionId !== undefined);
  }

  /** Call it once the write is durable. */
  rememberWritten(): void {
    const { epoch, head, packer } = this;
    for (const { ref } of packer.appPieces) this.ofApp.set(ref, true, 100);
    if (head.sessionId === undefined || epoch === undefined) return;
    this.ofSession.set(head.sessionId, { epoch, refs: packer.edges }, 300 + 120 * packer.edges.size);
  }
}
