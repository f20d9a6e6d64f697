export type DefectName =
  | "request-invalid"
  | "unauthenticated"
  | "forbidden"
  | "not-found"
  | "conflict"
  | "too-large"
  | "ambient-invalid"
  | "definition-invalid"
  | "state-invalid"
  | "deliverable-invalid"
  | "render-failed"
  | "window-overflow"
  | "format-unsupported"
  | "overloaded"
  | "model-unavailable"
  | "store-unavailable";

/** One fault in a request. `path` is a JSON Pointer into it. */
export interface Issue {
  readonly path: string;
  readonly message: string;
}

/** Members that some defects add to the problem document. */
export interface DefectFacts {
  readonly issues?: readonly Issue[];
  readonly neededTokens?: number;
  readonly limitTokens?: number;
  readonly largest?: readonly { readonly id: string; readonly tokens: number }[];
  /** Names that exist and resemble the one that does not. */
  readonly nearest?: readonly string[];
  /** The name of the limit that was passed. */
  readonly limit?: string;
}

/** A typed refusal. `detail` tells the caller what to do. */
export class Defect extends Error {
  override readonly name = "Defect";
  readonly issues: readonly Issue[];

  constructor(
    readonly defect: DefectName,
    readonly detail: string,
    readonly facts: DefectFacts = {},
    options?: ErrorOptions,
  ) {
    super(detail, options);
    this.issues = facts.issues ?? [];
  }
}

const ISSUES_IN_DETAIL = 5;

/** A defect whose detail spells out its first issues, for callers that log nothing else. */
export function defectFrom(defect: DefectName, lead: string, issues: readonly Issue[]): Defect {
  const listed = issues
    .slice(0, ISSUES_IN_DETAIL)
    .map(({ path, message }) => `${path ? `${path}: ` : ""}${message}${/[.?]$/.test(message) ? "" : "."}`);
  const more = issues.length > ISSUES_IN_DETAIL ? [`See issues for all ${issues.length}.`] : [];
  return new Defect(defect, [lead, ...listed, ...more].join(" "), { issues });
}

/** A defect about one field. */
export function defectAt(defect: DefectName, path: string, message: string): Defect {
  return new Defect(defect, message, { issues: [{ path, message }] });
}

/** A JSON Pointer (RFC 6901). */
export function pointer(...segments: readonly (string | number)[]): string {
  return segments.map((s) => `/${String(s).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** A number as defects and receipts print it: 9,412. */
export function figure(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}
