import { letOthersRun } from "../../base/pace.js";
import type { Page, PageQuery } from "../../store/store.js";

const ROWS_A_READ = 200;

/**
 * A page of the items that have `q` in one of their texts, in any case. It is matched here, since each database
 * knows the cases of ASCII only.
 */
export async function pageMatching<Item>(
  read: (page: PageQuery) => Promise<Page<Item>>,
  page: PageQuery,
  q: string | undefined,
  textsOf: (item: Item) => readonly (string | undefined)[],
): Promise<Page<Item>> {
  if (!q) return read(page);
  const wanted = folded(q);
  const matches = (item: Item) => textsOf(item).some((text = "") => folded(text).includes(wanted));
  const items: Item[] = [];
  for (let { after } = page; ; await letOthersRun()) {
    const rows = await read({ limit: ROWS_A_READ, after });
    for (const [index, item] of rows.items.entries()) {
      if (!matches(item) || items.push(item) < page.limit) continue;
      // Only the store can name the place after a row.
      return { items, next: (await read({ limit: index + 1, after })).next };
    }
    if (rows.next === undefined) return { items };
    after = rows.next;
  }
}

// Upper case, since lower case has two forms of sigma.
const folded = (text: string): string => text.normalize("NFKC").toUpperCase();
