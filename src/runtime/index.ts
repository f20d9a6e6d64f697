// What `routes/` may know of `core`.
export { Defect, defectAt, defectFrom, figure, pointer } from "../core/defect.js";
export type { DefectName, Issue } from "../core/defect.js";
export { isObject, parseExact, RawJson, stringifyExact } from "../core/json.js";
export type { JsonObject } from "../core/json.js";
export { DEFAULT_LIMITS } from "../core/limits.js";
export type { Limits } from "../core/limits.js";
export { nearestNames, notFound } from "../core/not-found.js";
export { parseRequest, parseRequestSliced, tooDeep, tooLarge } from "./request.js";
export { runSliced } from "./run-sliced.js";
export type { Call, Runtime } from "./runtime.js";
export { letOthersRun } from "../tokens/pace.js";
