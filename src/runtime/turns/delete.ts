import { notFound } from "../../core/not-found.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { dropProgress } from "./progress.js";
import { RecordedTurn } from "./recorded.js";

/** Removes a turn's windows. What it appended to a session stays there. */
export async function deleteTurn(runtime: Runtime, id: string, call?: Call): Promise<void> {
  dropProgress(runtime, await RecordedTurn.find(runtime, id, call));
  if (!(await runtime.store.turns.delete(id))) throw notFound("turn", id);
}
