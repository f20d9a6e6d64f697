export * from "./client/index.js";
export { Defect, type DefectName, type Issue } from "./core/defect.js";
export { RawJson, stringifyExact } from "./base/json.js";
export type { Limits } from "./core/limits.js";
export { createRuntime, type RuntimeOptions } from "./create-runtime.js";
export { defineAmbient, defineApp, type AmbientConfig, type AppConfig } from "./definition/index.js";
export type { AppRuntime } from "./in-process/app-runtime.js";
export type { Listener, ListenOptions } from "./in-process/lifetime.js";
export type { TurnInput } from "./in-process/requests.js";

export type { Warning } from "../schemas/common.js";
export type { Definition } from "../schemas/definition.js";
export type { Message } from "../schemas/message.js";
export type {
  Finished,
  FinishRequest,
  RecordedTurn,
  StepRequest,
  Turn,
  TurnItem,
  TurnRequest,
} from "../schemas/turn.js";
export type { Advice, Feedback, UsageItem, UsageReport } from "../schemas/usage.js";
