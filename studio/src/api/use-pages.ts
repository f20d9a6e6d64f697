import { useState } from "react";
import type { Page } from "../../../schemas/common.js";
import { recall, remember } from "../shell/place-memory.js";
import { send } from "./http.js";
import { withQuery } from "./url.js";
import { type Action, useAction } from "./use-action.js";
import { type Load, useLoad } from "./use-load.js";

const ROWS_A_PAGE = 50;
const MOST_A_PAGE = 1000;

export interface Pages<Item> extends Load<readonly Item[]> {
  /** Absent on the last page. */
  readonly more?: () => void;
  readonly moreAction: Action;
}

/** A list that grows a page at a time. After Back or a reload it is as long as it was left. */
export function usePages<Item>(url: string): Pages<Item> {
  const first = useLoad(url, (signal) => readAll<Item>(url, signal, recall(url) ?? ROWS_A_PAGE));
  const moreAction = useAction();
  const [grown, setGrown] = useState<{ from: Page<Item>; all: Page<Item> }>();
  const all = grown && grown.from === first.value ? grown.all : first.value;

  async function loadNext(from: Page<Item>, soFar: Page<Item>): Promise<void> {
    const next = await send<Page<Item>>("GET", withQuery(url, { cursor: soFar.nextCursor }));
    const items = [...soFar.items, ...next.items];
    remember(url, items.length);
    setGrown({ from, all: { items, nextCursor: next.nextCursor } });
  }

  const more = all?.nextCursor ? () => moreAction.run(() => loadNext(first.value!, all)) : undefined;
  return { ...first, value: all?.items, more, moreAction };
}

/** Every item of a list, or the first `most`. */
export async function readAll<Item>(url: string, signal: AbortSignal, most = Infinity): Promise<Page<Item>> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const limit = Math.min(MOST_A_PAGE, most - items.length);
    const page: Page<Item> = await send("GET", withQuery(url, { limit, cursor }), { signal });
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor !== null && items.length < most);
  return { items, nextCursor: cursor };
}
