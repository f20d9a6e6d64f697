import type { ReactNode } from "react";
import { usePages } from "../../api/use-pages.js";
import { Card } from "../../ui/card.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";

interface Props<Item> {
  title: string;
  url: string;
  empty: ReactNode;
  children: (items: readonly Item[]) => ReactNode;
}

/** One list of what is held about a subject. */
export function Holdings<Item>({ title, url, empty, children }: Props<Item>) {
  const pages = usePages<Item>(url);
  return (
    <Card title={title} aside={pages.value && `${pages.value.length}${pages.more ? "+" : ""}`}>
      <Loaded load={pages}>{(items) => (items.length === 0 ? empty : children(items))}</Loaded>
      <More pages={pages} />
    </Card>
  );
}
