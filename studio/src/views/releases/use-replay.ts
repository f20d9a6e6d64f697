import { useState } from "react";
import type { ReplayItem, ReplayReport } from "../../../../schemas/replay.js";
import { send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";

export interface Replayed {
  readonly items: readonly ReplayItem[];
  /** There are older turns, which were not replayed. */
  readonly partial: boolean;
}

/** Replays the latest `most` turns under a version, a page at a time. `done` counts them as they come. */
export function useReplay(app: string, version: string, most: number) {
  const [done, setDone] = useState(0);
  const load = useLoad<Replayed>(`${version} ${most}`, async (signal) => {
    const items: ReplayItem[] = [];
    let cursor: string | undefined;
    do {
      setDone(items.length);
      const page = await send<ReplayReport>("POST", path`/apps/${app}/replays`, {
        body: { version, cursor, limit: 100 },
        signal,
      });
      items.push(...page.items);
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined && items.length < most);
    return { items, partial: cursor !== undefined };
  });
  return { load, done };
}
