import { Defect } from "../core/defect.js";

/** For work that walks a list of turns, any of which may be deleted or expire before it is read. */
export async function unlessDeleted<Value>(read: Promise<Value>): Promise<Value | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof Defect && error.defect === "not-found") return undefined;
    throw error;
  }
}
