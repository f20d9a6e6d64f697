import { Defect } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import { replaceExact } from "../values.js";
import type { FindCode } from "./loaded-code.js";

export const NOT_LOADED =
  "stands for TypeScript code that this server has not loaded for the app. " +
  "Serve the app's TypeScript definition, or put Liquid or a plain JSON Schema in its place.";

/** Looks at each use, since code may be loaded after a version that needs it was read. */
export function loaded(code: FindCode, marker: string, path: string): unknown {
  const found = code(marker);
  if (!found) throw new Defect("render-failed", `The marker at ${path} of the definition ${NOT_LOADED}`);
  return found.value;
}

/** Runs an app's own code, whose failure is the definition's fault and not the service's. */
export function blaming<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    const detail = `The code at ${path} of the definition failed: ${reason}`;
    throw new Defect("render-failed", detail, {}, { cause: error });
  }
}

/** The function behind a marker. It gets a copy of its variables, and `read` checks what it answers. */
export function callable<T>(
  code: FindCode,
  marker: string,
  path: string,
  read: (answer: unknown) => T,
): (variables: JsonObject) => T {
  return (variables) => {
    const run = loaded(code, marker, path) as (variables: unknown) => unknown;
    return blaming(path, () => {
      const answer = run(replaceExact(variables, String));
      if (!(answer instanceof Promise)) return read(answer);
      // Nothing will wait for it, and a rejection that no one handles ends the process.
      answer.catch(() => undefined);
      throw new Error("It must not be async. Fetch what it needs first, and pass that in scope or state.");
    });
  };
}

export function readText(answer: unknown): string {
  if (typeof answer === "string") return answer;
  if (answer === undefined || answer === null || answer === false) return "";
  throw new Error(`It must return a string, not a value of type ${typeof answer}.`);
}
