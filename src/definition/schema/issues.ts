import type { ErrorObject } from "ajv";
import { pointer, type Issue } from "../../core/defect.js";

const MOST_ISSUES = 200;
const MOST_CHOICES = 20;

/** Ajv's errors, each at the field that it concerns, and each once. */
export function issuesFrom(errors: readonly ErrorObject[]): Issue[] {
  const issues = new Map<string, Issue>();
  for (const error of errors) {
    // These only repeat that the errors before them were found.
    if (error.keyword === "if" || error.keyword === "propertyNames") continue;
    const issue = issueFrom(error);
    issues.set(`${issue.path} ${issue.message}`, issue);
    if (issues.size === MOST_ISSUES) break;
  }
  return [...issues.values()];
}

function issueFrom({ instancePath: path, keyword, params, message, propertyName }: ErrorObject): Issue {
  const facts = params as Readonly<Record<string, unknown>>;
  const extra = facts.additionalProperty ?? facts.unevaluatedProperty;
  if (typeof facts.missingProperty === "string") {
    const given =
      typeof facts.property === "string" ? ` where ${JSON.stringify(facts.property)} is given` : "";
    return { path: path + pointer(facts.missingProperty), message: `Is required${given}.` };
  }
  if (typeof extra === "string") return { path: path + pointer(extra), message: "Is not in the schema." };

  let rule = message ?? "is not valid";
  if (keyword === "enum") rule = `must be one of ${choices(facts.allowed as unknown[])}`;
  if (keyword === "const") rule = `must be ${JSON.stringify(facts.allowed)}`;
  if (keyword === "type") rule = `must be of type ${[facts.type].flat().join(" or ")}`;
  if (keyword === "false schema") rule = "is not allowed";
  if (propertyName !== undefined) return { path: path + pointer(propertyName), message: `Its name ${rule}.` };
  return { path, message: `${rule.charAt(0).toUpperCase()}${rule.slice(1)}.` };
}

function choices(allowed: readonly unknown[]): string {
  const shown = allowed.slice(0, MOST_CHOICES).map((choice) => JSON.stringify(choice));
  return (
    shown.join(", ") + (allowed.length > MOST_CHOICES ? ` and ${allowed.length - MOST_CHOICES} more` : "")
  );
}
