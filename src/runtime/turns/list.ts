import type { Page } from "../../../schemas/common.js";
import type { TurnItem, TurnQuery } from "../../../schemas/turn.js";
import type { TurnUsage } from "../../../schemas/usage.js";
import { parseTime } from "../../core/time.js";
import type { StoredTurn } from "../../store/store.js";
import { readPage, toPage } from "../cursor.js";
import { previewIn } from "../../records/preview.js";
import { parseRecord } from "../../records/window-record.js";
import type { Runtime } from "../runtime.js";
import { appFor, type Call } from "../access.js";
import { usageFilters, usageOfTurns } from "../usage/turn-usage.js";

export async function listTurns(runtime: Runtime, query: TurnQuery, call?: Call): Promise<Page<TurnItem>> {
  const { agent, session, subject, since, until } = query;
  const app = appFor(call, query.app);
  const filter = {
    ...readPage(query),
    app,
    agent,
    session,
    subject,
    tags: query.tag?.map(parseTag),
    since: since === undefined ? undefined : parseTime(since, "/since"),
    until: until === undefined ? undefined : parseTime(until, "/until"),
    ...(await usageFilters(runtime, app, query)),
  };
  const page = await runtime.store.turns.list(filter);
  const usage = await usageOfTurns(
    runtime,
    page.items.map(({ id }) => id),
  );
  const items = page.items.flatMap((turn, at) => (usage[at] ? Object.assign(itemOf(turn), usage[at]) : []));
  return toPage({ ...page, items }, (item) => item);
}

function parseTag(tag: string): { key: string; value?: string } {
  const at = tag.search(/[:=]/);
  return at === -1 ? { key: tag } : { key: tag.slice(0, at), value: tag.slice(at + 1) };
}

function itemOf(turn: StoredTurn): Omit<TurnItem, keyof TurnUsage> {
  const record = parseRecord(turn.opening);
  const { sections, inputTokens, limitTokens, history, cache } = record.receipt;
  return {
    id: turn.id,
    app: turn.app,
    version: turn.version,
    agent: turn.agent ?? null,
    session: turn.session,
    subject: turn.subject,
    parent: turn.parent,
    tags: turn.tags,
    createdAt: new Date(turn.createdAt).toISOString(),
    preview: previewIn(record),
    inputTokens,
    limitTokens,
    cuts: sections.filter(({ fit }) => fit !== "kept").length,
    history,
    cache,
    steps: turn.latestStep,
    finished: turn.finish !== undefined,
  };
}
