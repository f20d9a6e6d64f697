export { buildDefinition, bytesOfDefinition } from "./build.js";
export type { Code, FindCode } from "./code/loaded-code.js";
export { compileDefinition, warningsOf, type Compiled, type CompileOptions } from "./compile.js";
export { compileSchema } from "./schema/check.js";
export { isVersion } from "./stored-form.js";
export { defineAmbient, defineApp } from "./code/config.js";
export type { AmbientConfig, AppConfig, InputOf, PrivatePath, Schema } from "./code/config.js";
export { describeSchema } from "./code/zod.js";
