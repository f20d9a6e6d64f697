import { KIND } from "../../base/rope.js";
import { Shelf } from "../../records/unpack.js";
import type { TurnHead } from "../../store/store.js";
import type { Plan } from "../../window/plan.js";
import { readOrigin, type StoredRendering, type StoredRenderings } from "../../window/render/origin.js";
import type { Runtime } from "../runtime.js";
import { unlessDeleted } from "../unless-deleted.js";
import type { LastWindow } from "./last-window.js";

// Fewer are rendered in less time than the store's answers take.
const FEWEST_MESSAGES = 150;

/** The past exchanges as the window before sent them, where many messages are new to this process. */
export async function readRenderings(
  { store }: Runtime,
  head: TurnHead,
  { target }: Plan,
  lastWindow: Pick<LastWindow, "trace" | "refs"> | undefined,
  newMessages = 0,
): Promise<StoredRenderings | undefined> {
  if (!lastWindow || newMessages < FEWEST_MESSAGES) return undefined;
  const before = lastWindow.trace.target;
  if (before.format !== target.format || before.model !== target.model) return undefined;
  const shelf = new Shelf(store.turns, head);
  await unlessDeleted(shelf.load(lastWindow.refs.filter((ref) => !ref.startsWith(KIND.fixed))));
  const renderings = new Map<string, StoredRendering>();
  for (const piece of shelf.all())
    if ("json" in piece && piece.origin) renderings.set(...readOrigin(piece.ref, piece.json, piece.origin));
  return renderings;
}
