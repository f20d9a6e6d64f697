import type { TurnRequest } from "../../schemas/turn.js";
import { parseTime } from "../core/time.js";
import type { TurnHead } from "../store/store.js";

/** The time that a turn takes to be now, at all of its steps and in a replay. */
export function nowOf({ now }: TurnRequest, { createdAt }: TurnHead): number {
  return now === undefined ? createdAt : parseTime(now, "/now");
}
