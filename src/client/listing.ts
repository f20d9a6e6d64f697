import type { Page } from "../../schemas/common.js";

/** A list that is fetched as it is read: `for await` gives its items, across all pages. */
export class Listing<Item, OnePage extends Page<Item> = Page<Item>> implements AsyncIterable<Item> {
  constructor(
    private readonly fetchPage: (cursor: string | undefined) => Promise<OnePage>,
    private readonly start?: string,
  ) {}

  /** One page: the first, or the one that a `nextCursor` names. */
  page(cursor = this.start): Promise<OnePage> {
    return this.fetchPage(cursor);
  }

  async *pages(): AsyncGenerator<OnePage> {
    let cursor = this.start;
    do {
      const page = await this.fetchPage(cursor);
      cursor = page.nextCursor ?? undefined;
      yield page;
    } while (cursor !== undefined);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    for await (const page of this.pages()) yield* page.items;
  }

  async all(): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
