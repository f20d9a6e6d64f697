import { Cache } from "../../base/cache.js";
import type { Usage } from "../../core/usage.js";
import { readJson } from "../../request/read-json.js";
import type { TurnHead } from "../../store/store.js";
import { findModel, type ModelRows } from "../../tokens/models.js";
import { costOf } from "../../tokens/prices.js";
import type { Runtime } from "../runtime.js";
import { BILLION, type BilledCall, type Sent } from "./tally.js";

/** Records a call that Mullion itself made with a window. Each is counted, so a retry that was billed adds up. */
export async function recordCall(
  runtime: Runtime,
  turnId: string,
  { usage, ...sent }: Sent & { readonly usage: Usage },
): Promise<void> {
  const turn = await runtime.store.turns.readEnds(turnId);
  const [call] = turn ? await priceCall(runtime, turn, sent, usage, runtime.now()) : [];
  if (call)
    await runtime.store.usage.addCall(turnId, runtime.newId(), JSON.stringify({ ...call, own: true }));
}

// No call is this large, and a figure near 2^53 would take the last digits off every total that it is in.
const LARGEST_FIGURE = 1e9;

/** The call with its cost, or none where its figures cannot be true. */
export async function priceCall(
  runtime: Runtime,
  turn: TurnHead,
  { step, model, format }: Sent,
  usage: Usage,
  at: number,
): Promise<BilledCall[]> {
  if (Object.values(usage).some((figure) => figure > LARGEST_FIGURE)) return [];
  const rows = await modelRowsOf(runtime, turn);
  const usd = costOf(usage, findModel(model, rows, format === "messages" ? undefined : format), at);
  return [{ step, model, usage, cost: usd === undefined ? undefined : Math.round(usd * BILLION) }];
}

// A version is the hash of its content, so one cache serves every app and store.
const rowsByVersion = new Cache<ModelRows>({
  maxBytes: 1024 * 1024,
  bytesOf: (rows) => 2 * JSON.stringify(rows).length,
});

/** From the stored data, since a definition that was written in TypeScript compiles only where its code is. */
export function modelRowsOf(
  { store }: Runtime,
  { app, version }: Pick<TurnHead, "app" | "version">,
): Promise<ModelRows> {
  return rowsByVersion.load(version, async () => {
    const stored = await store.definitions.read(app, version);
    return (stored && ((await readJson(stored.json)) as { models?: ModelRows }).models) ?? {};
  });
}
