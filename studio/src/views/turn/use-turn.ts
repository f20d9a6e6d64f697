import type { RecordedTurn } from "../../../../schemas/turn.js";
import { sendForText } from "../../api/http.js";
import { path } from "../../api/url.js";
import { type Load, useLoad } from "../../api/use-load.js";
import { parseJson } from "../../text/json.js";

export interface LoadedTurn {
  readonly turn: RecordedTurn;
  /** The record as the server wrote it. */
  readonly json: string;
}

export function useTurn(id: string | undefined): Load<LoadedTurn> {
  return useLoad(id, async (signal) => {
    const json = await sendForText("GET", path`/turns/${id!}`, { signal });
    return { json, turn: parseJson(json) as RecordedTurn };
  });
}
