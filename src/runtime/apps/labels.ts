import { LRUCache } from "lru-cache";
import type { DefinitionStore } from "../../store/store.js";

/** How long a replica may go on using a label that another replica has moved. */
const FRESH_MS = 500;
const CACHE_BYTES = 8 * 1024 * 1024;

interface Reading {
  readonly labels: ReadonlyMap<string, string>;
  readonly until: number;
}

/** Where each app's labels point, as read within the last half second. */
export class Labels {
  private readonly readings = new LRUCache<string, Reading>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ labels }, app) =>
      2 * [app, ...labels.keys()].reduce((n, name) => n + 64 + name.length, 0),
  });
  private readonly refreshing = new Map<string, Promise<ReadonlyMap<string, string>>>();
  private writes = 0;

  constructor(private readonly store: DefinitionStore) {}

  recent(app: string, label: string): string | undefined {
    const reading = this.readings.get(app);
    return reading && performance.now() < reading.until ? reading.labels.get(label) : undefined;
  }

  /** Turns that arrive together share one read, but a label is missing only by a read begun after the call. */
  async read(app: string, label: string): Promise<string | undefined> {
    const underWay = this.refreshing.get(app);
    return (underWay && (await underWay).get(label)) ?? (await this.refresh(app)).get(label);
  }

  /** To be called after this process has moved one of the app's labels. */
  forget(app: string): void {
    this.writes++;
    this.readings.delete(app);
    this.refreshing.delete(app);
  }

  private async refresh(app: string): Promise<ReadonlyMap<string, string>> {
    const until = performance.now() + FRESH_MS;
    const { writes } = this;
    const reading = this.store.readLabels(app);
    this.refreshing.set(app, reading);
    try {
      const labels = await reading;
      // A read that a write overtook may hold the old label.
      if (writes === this.writes && labels.size > 0) this.readings.set(app, { labels, until });
      return labels;
    } finally {
      if (this.refreshing.get(app) === reading) this.refreshing.delete(app);
    }
  }
}
