import { Defect, type DefectName } from "../../src/runtime/index.js";

export const PROBLEM_TYPE = "application/problem+json";

/** The usual status and the title of each defect. */
export const DEFECTS: Readonly<Record<DefectName | "internal", readonly [number, string]>> = {
  "request-invalid": [400, "The request is not valid"],
  unauthenticated: [401, "A valid key is needed"],
  forbidden: [403, "The caller may not do this"],
  "not-found": [404, "There is no such thing"],
  conflict: [409, "The request conflicts with what is stored"],
  "too-large": [413, "A limit was passed"],
  "ambient-invalid": [422, "The scope does not match the ambient schema"],
  "definition-invalid": [422, "The definition is not valid"],
  "state-invalid": [422, "A state value does not match its schema"],
  "deliverable-invalid": [422, "The deliverable is not valid"],
  "render-failed": [422, "A template could not be rendered"],
  "window-overflow": [422, "The required parts do not fit the window"],
  "format-unsupported": [422, "The format cannot carry this window"],
  overloaded: [429, "The service cannot take this now"],
  internal: [500, "The service failed"],
  "store-unavailable": [503, "The store cannot be used now"],
};

/** A defect that HTTP has a more exact status for. */
export class HttpDefect extends Defect {
  constructor(
    readonly status: number,
    defect: DefectName,
    detail: string,
    facts?: Defect["facts"],
  ) {
    super(defect, detail, facts);
  }
}

export interface ProblemDocument extends Readonly<Defect["facts"]> {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  readonly defect: keyof typeof DEFECTS;
}

export function problem(defect: keyof typeof DEFECTS, detail: string): ProblemDocument {
  const [status, title] = DEFECTS[defect];
  return { type: `/docs#${defect}`, title, status, detail, defect };
}

export function problemOf(defect: Defect): ProblemDocument {
  const status = defect instanceof HttpDefect ? { status: defect.status } : {};
  return { ...problem(defect.defect, defect.detail), ...status, ...defect.facts };
}
