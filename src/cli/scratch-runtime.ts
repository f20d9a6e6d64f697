import { type Runtime, startRuntime } from "../runtime/runtime.js";
import { openStore } from "../store/index.js";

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
