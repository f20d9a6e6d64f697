import type { TurnRequest } from "../../../schemas/turn.js";
import { defectFrom } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Runtime } from "../runtime.js";
import { appFor, type Call } from "../access.js";
import { RecordedTurn } from "./recorded.js";

/** What a root turn says for itself, and a child takes from its parent. */
export interface Lineage {
  readonly app: string;
  readonly version?: string;
  readonly scope?: JsonObject;
  readonly subject?: string;
  /** For a summary's turn, which sees only its own request and the app's views. */
  readonly aside?: true;
}

const INHERITED = ["app", "version", "scope", "subject"] as const;

export async function lineageOf(
  runtime: Runtime,
  request: TurnRequest,
  call: Call | undefined,
): Promise<Lineage> {
  const named = appFor(call, request.app);
  if (request.parent === undefined) {
    return {
      app: named ?? "default",
      version: request.version,
      scope: request.scope,
      subject: request.subject,
    };
  }
  const issues = INHERITED.filter((field) => request[field] !== undefined).map((field) => ({
    path: `/${field}`,
    message: `Leave ${field} out, or leave out parent.`,
  }));
  if (issues.length > 0)
    throw defectFrom(
      "request-invalid",
      "A child turn takes its parent's app, version, scope and subject.",
      issues,
    );

  const parent = await RecordedTurn.find(runtime, request.parent, call, "/parent");
  const { app, version, subject } = parent.stored;
  return { app, version, subject, scope: await parent.scope() };
}
