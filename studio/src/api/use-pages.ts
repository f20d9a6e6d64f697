import { useMemo, useState } from "react";
import type { Page } from "../../../schemas/common.js";
import { send } from "./http.js";
import { withQuery } from "./url.js";
import { type Action, useAction } from "./use-action.js";
import { type Load, useGet } from "./use-load.js";

export interface Pages<Item> extends Load<readonly Item[]> {
  /** Absent on the last page. */
  readonly more?: () => void;
  readonly moreAction: Action;
}

/** A list that grows a page at a time. */
export function usePages<Item>(url: string | undefined): Pages<Item> {
  const first = useGet<Page<Item>>(url);
  const moreAction = useAction();
  const [grown, setGrown] = useState<{ from: Page<Item>; all: Page<Item> }>();
  const all = useMemo(
    () => (grown && grown.from === first.value ? grown.all : first.value),
    [grown, first.value],
  );

  async function loadNext(from: Page<Item>, soFar: Page<Item>): Promise<void> {
    const next = await send<Page<Item>>("GET", withQuery(url!, { cursor: soFar.nextCursor }));
    setGrown({ from, all: { items: [...soFar.items, ...next.items], nextCursor: next.nextCursor } });
  }

  const more = all?.nextCursor ? () => moreAction.run(() => loadNext(first.value!, all)) : undefined;
  return { ...first, value: all?.items, more, moreAction };
}

/** Every item of a list, or the first `most` or so. */
export async function readAll<Item>(url: string, signal: AbortSignal, most = Infinity): Promise<Page<Item>> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Item> = await send("GET", withQuery(url, { limit: 1000, cursor }), { signal });
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor !== null && items.length < most);
  return { items, nextCursor: cursor };
}
