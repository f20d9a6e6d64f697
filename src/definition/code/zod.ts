import { z } from "zod";
import { pointer, type Issue } from "../../core/defect.js";
import type { Check } from "../../core/definition.js";
import type { JsonObject } from "../../core/json.js";
import { replaceExact } from "../values.js";

export type ZodSchema = z.core.$ZodType;

// A function under these keys cannot have come from JSON.
export function isZod(value: unknown): value is ZodSchema {
  return typeof (value as Partial<ZodSchema> | undefined)?._zod?.run === "function";
}

/** Whether it is a schema of zod 3, or of another library. */
export function isOtherSchema(value: unknown): boolean {
  const other = value as { "~standard"?: { validate?: unknown }; safeParse?: unknown } | undefined;
  return typeof (other?.["~standard"]?.validate ?? other?.safeParse) === "function";
}

/** The JSON Schema of what a zod schema takes in. */
export function jsonSchemaOf(schema: ZodSchema): JsonObject {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return json;
}

/** The source of the refinements and transforms in a schema, which its JSON Schema does not show. */
export function sourceOfZod(schema: ZodSchema): string {
  const sources: string[] = [];
  const seen = new Set<unknown>([schema]);
  for (const part of seen) {
    if (typeof part === "function" || part instanceof RegExp) sources.push(String(part));
    else if (typeof part === "object" && part !== null) {
      const { _zod } = part as Partial<ZodSchema>;
      for (const member of Object.values(_zod?.def ?? part)) seen.add(member);
    }
  }
  return sources.join("\n");
}

export function checkWithZod(schema: ZodSchema): Check {
  return (value) => {
    // Zod would round a number that JavaScript cannot hold, so it is given the digits.
    const result = z.safeParse(schema, replaceExact(value, String));
    return result.success ? { value: result.data } : { issues: result.error.issues.flatMap(issuesFrom) };
  };
}

function issuesFrom(issue: z.core.$ZodIssue): Issue[] {
  const path = pointer(...issue.path.map(String));
  if (issue.code !== "unrecognized_keys") return [{ path, message: issue.message }];
  return issue.keys.map((key) => ({ path: path + pointer(key), message: "Is not in the schema." }));
}
