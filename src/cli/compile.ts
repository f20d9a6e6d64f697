import type { JsonObject } from "../core/json.js";
import { type Runtime, startRuntime } from "../runtime/runtime.js";
import { openStore } from "../store/index.js";
import { acceptFolder, dataOnly } from "./folder.js";

/** Lends a runtime that keeps nothing once the work is done. */
export async function withScratchRuntime<Result>(
  work: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const store = await openStore();
  try {
    return await work(startRuntime({ store }));
  } finally {
    await store.close();
  }
}

/** A folder's definition, checked and ready to send to a server. Its findings are printed. */
export async function readDefinition(dir: string): Promise<JsonObject> {
  const { data } = await withScratchRuntime(({ versions }) =>
    acceptFolder(dir, (definition) => versions.compile("default", dataOnly(definition))),
  );
  return data;
}
