import type { TurnRequest } from "../../../schemas/turn.js";
import { Defect, defectFrom } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { RecordedTurn } from "./recorded.js";

/** What a root turn says for itself, and a child takes from its parent. */
export interface Lineage {
  readonly app: string;
  readonly version?: string;
  readonly scope?: JsonObject;
  readonly subject?: string;
}

const INHERITED = ["app", "version", "scope", "subject"] as const;

export function rootLineage({ app, version, scope, subject }: TurnRequest, call: Call | undefined): Lineage {
  if (call?.onlyApp !== undefined && (app ?? call.onlyApp) !== call.onlyApp) {
    throw new Defect(
      "forbidden",
      `This key is for app ${JSON.stringify(call.onlyApp)}. Name that app, or none.`,
    );
  }
  return { app: app ?? call?.onlyApp ?? "default", version, scope, subject };
}

export async function childLineage(
  runtime: Runtime,
  request: TurnRequest,
  parentId: string,
  call: Call | undefined,
): Promise<Lineage> {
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

  const parent = await RecordedTurn.find(runtime, parentId, call, "/parent");
  const { app, version, subject } = parent.stored;
  return { app, version, subject, scope: await parent.scope() };
}
