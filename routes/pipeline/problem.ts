import type { Defect, DefectName } from "../../src/core/defect.js";
import { HttpDefect } from "../../src/request/http-defect.js";

export const PROBLEM_TYPE = "application/problem+json";

interface Kind {
  readonly status: number;
  readonly title: string;
  /** What a caller does about it, for the API reference. */
  readonly remedy: string;
}

const kind = (status: number, title: string, remedy: string): Kind => ({ status, title, remedy });

export const DEFECTS = {
  "request-invalid": kind(400, "The request is not valid", "Mend each of the `issues`."),
  unauthenticated: kind(401, "A valid key is needed", "Send `Authorization: Bearer <key>`."),
  forbidden: kind(403, "The caller may not do this", "Use a key for this app, with the role that is named."),
  "not-found": kind(404, "There is no such thing", "Check the name against `nearest`."),
  conflict: kind(409, "The request conflicts with what is stored", "Read what is stored, then decide again."),
  "too-large": kind(413, "A limit was passed", "Send less, or raise the `limit` that is named."),
  "ambient-invalid": kind(422, "The scope does not match the ambient schema", "Mend the fields in `issues`."),
  "definition-invalid": kind(422, "The definition is not valid", "Mend each of the `issues`."),
  "state-invalid": kind(422, "A state value does not match its schema", "Mend the fields in `issues`."),
  "deliverable-invalid": kind(422, "The deliverable is not valid", "Show the model the `issues` in a step."),
  "render-failed": kind(422, "A template could not be rendered", "Mend the template or its input."),
  "window-overflow": kind(422, "The required parts do not fit", "Raise the budget, or cut the `largest`."),
  "format-unsupported": kind(
    422,
    "The format cannot carry this",
    "Leave out the part named, or change format.",
  ),
  overloaded: kind(429, "The service cannot take this now", "Try again after `Retry-After`."),
  internal: kind(500, "The service failed", "Report it with the `X-Request-Id` of the answer."),
  "model-unavailable": kind(502, "The model did not answer", "Check the upstream's URL and key."),
  "store-unavailable": kind(503, "The store cannot be used now", "Retry with the same `Idempotency-Key`."),
} satisfies Record<DefectName, Kind> & Record<string, Kind>;

export interface ProblemDocument extends Readonly<Defect["facts"]> {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  readonly defect: keyof typeof DEFECTS;
}

export function problem(defect: keyof typeof DEFECTS, detail: string): ProblemDocument {
  const { status, title } = DEFECTS[defect];
  return { type: `/docs#${defect}`, title, status, detail, defect };
}

export function problemOf(defect: Defect): ProblemDocument {
  const status = defect instanceof HttpDefect ? { status: defect.status } : {};
  return { ...problem(defect.defect, defect.detail), ...status, ...defect.facts };
}
