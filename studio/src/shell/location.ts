import { useMemo, useSyncExternalStore } from "react";
import { type Query, withQuery } from "../api/url.js";
import { remember, stopRestoringScroll } from "./place-memory.js";

const BASE = "/studio/";

export type View =
  "overview" | "run" | "turns" | "turn" | "edit" | "compare" | "sessions" | "subjects" | "releases";

/** Names go in the query, where any string is safe; in a path, `..` would not be. */
export const href = (view: View, query: Query = {}): string => withQuery(BASE + view, query);

export function navigate(to: string, { replace = false } = {}): void {
  const leavesView = new URL(to, location.href).pathname !== location.pathname;
  if (replace) history.replaceState(history.state, "", to);
  else {
    stopRestoringScroll();
    remember("scroll", scrollY);
    history.pushState(leavesView ? null : history.state, "", to);
  }
  dispatchEvent(new PopStateEvent("popstate"));
  if (leavesView) scrollTo(0, 0);
}

/** The present address with some of its query changed. */
export function hrefWith(changes: Query): string {
  const params = new URLSearchParams(location.search);
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return withQuery(location.pathname, { ...kept, ...changes });
}

function subscribe(listener: () => void): () => void {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

export interface Place {
  readonly view: string;
  readonly search: string;
  param(name: string): string | undefined;
  params(name: string): string[];
}

export function usePlace(): Place {
  const address = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => {
    const { pathname, search, searchParams } = new URL(address);
    return {
      view: pathname.slice(BASE.length).replace(/\/$/, "") || "overview",
      search,
      param: (name) => searchParams.get(name) || undefined,
      params: (name) => searchParams.getAll(name),
    };
  }, [address]);
}
