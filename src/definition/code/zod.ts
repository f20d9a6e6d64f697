import { z } from "zod";
import { pointer, type Issue } from "../../core/defect.js";
import type { Check } from "../../core/definition.js";
import { RawJson } from "../../base/json.js";
import { isPlain, objectIn, replaceExact } from "../values.js";

export type ZodSchema = z.core.$ZodType;

// No JSON can pass for one, since JSON holds no function.
export function isZod(value: unknown): value is ZodSchema {
  return typeof (value as Partial<ZodSchema> | undefined)?._zod?.run === "function";
}

/** For a zod schema, the JSON Schema of what it takes in. A schema that cannot be used adds an issue. */
export function describeSchema(value: unknown, path: string, issues: Issue[]): unknown {
  try {
    if (isZod(value)) {
      const { $schema: _dialect, ...json } = z.toJSONSchema(value, { io: "input", unrepresentable: "any" });
      return json;
    }
    const message = whyUnusable(value);
    if (message === undefined) return value;
    issues.push({ path, message });
  } catch (error) {
    issues.push({ path, message: `It has no JSON Schema: ${(error as Error).message}` });
  }
  return undefined;
}

function whyUnusable(value: unknown): string | undefined {
  if (value instanceof RawJson) return "Expected a JSON object.";
  const schema = objectIn(value);
  const validate = objectIn(schema["~standard"]).validate ?? schema.safeParse;
  // What z.toJSONSchema answers has the standard's members too, but hides them.
  const isJson = isPlain(schema) && !Object.keys(schema).includes("~standard");
  if (typeof validate === "function" && !isJson) return "Give a zod 4 schema or a JSON Schema.";
  const members = [...Object.values(schema), ...Object.values(objectIn(schema.properties))];
  return members.some(isZod)
    ? "It holds zod schemas but is not one. Wrap the fields in z.object()."
    : undefined;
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
