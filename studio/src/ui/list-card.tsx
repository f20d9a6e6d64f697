import type { ReactNode } from "react";
import { usePages } from "../api/use-pages.js";
import { Card } from "./card.js";
import { Loaded } from "./loaded.js";
import { More } from "./more.js";

interface Props<Item> {
  title: string;
  url: string;
  empty: ReactNode;
  children: (items: readonly Item[]) => ReactNode;
}

/** One of the API's lists, a page at a time. */
export function ListCard<Item>({ title, url, empty, children }: Props<Item>) {
  const pages = usePages<Item>(url);
  return (
    <Card title={title} aside={pages.value && `${pages.value.length}${pages.more ? "+" : ""}`}>
      <Loaded load={pages}>{(items) => (items.length === 0 ? empty : children(items))}</Loaded>
      <More pages={pages} />
    </Card>
  );
}
