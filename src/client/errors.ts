import type { Problem } from "../../schemas/common.js";
import { Defect, type DefectName } from "../core/defect.js";
import { isObject } from "../base/json.js";

/** A defect that a server answered with. A newer server may name one that `DefectName` does not list. */
export class RemoteDefect extends Defect {
  readonly status: number;

  constructor(problem: Problem, status: number) {
    const { defect, detail, issues, neededTokens, limitTokens, largest, nearest, limit } = problem;
    super(defect as DefectName, detail, { issues, neededTokens, limitTokens, largest, nearest, limit });
    this.status = status;
  }
}

/** No answer from Mullion: the connection failed, time ran out, or something else answered in its place. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";

  constructor(
    message: string,
    /** Where something answered, such as a proxy. */
    readonly status?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function isProblem(value: unknown): value is Problem {
  return isObject(value) && typeof value.defect === "string" && typeof value.detail === "string";
}
