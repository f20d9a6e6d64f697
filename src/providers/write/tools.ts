import type { JsonObject } from "../../base/json.js";
import type { BodyRules } from "../../core/body-rules.js";
import { defectAt, defectFrom, figure, type Issue, pointer } from "../../core/defect.js";
import type { ToolSpec } from "../../core/message.js";
import type { Repair, Warning } from "../../core/receipt.js";
import { membersOf, subschemasOf } from "../../core/schema-walk.js";
import { optionalIn, strictIssues } from "../../core/strict-schema.js";
import { wellFormed } from "../../core/well-formed.js";
import type { ToolPath, WrittenTools } from "../provider.js";
import { quote } from "../quote.js";
import type { Dialect } from "./dialect.js";
import { rename } from "./names.js";
import type { Report } from "./report.js";
import { doubtAbout } from "./schema-doubts.js";
import { adaptSchema, PLAIN_PROPERTY } from "./schema.js";
import { unlessBlank } from "./text.js";

const MOST_LISTED = 20;

export function declareTools(
  tools: readonly ToolSpec[],
  dialect: Dialect,
  rules: BodyRules,
  pathOf: ToolPath = (_, index) => pointer("tools", index),
): WrittenTools {
  const repairs: Repair[] = [];
  const doubts: Warning[] = [];
  const report: Report = (code, message, renamed) => repairs.push({ code, message, ...renamed });
  const isStrict = (tool: ToolSpec) => tool.strict === true && rules.strictTools !== "none";
  const fault = rules.strictTools === "claude" ? faultOfClaudeTotals(tools.filter(isStrict)) : undefined;
  if (fault) throw defectAt("format-unsupported", "/tools", fault);

  const items = tools.map((tool, index) => {
    if (tool.written?.format === dialect.format) return tool.written.item;
    const path = `${pathOf(tool, index)}/inputSchema`;
    const strict = isStrict(tool);
    if (tool.strict && !strict)
      report("strict-omitted", `The model has no strict mode for ${quote(tool.name)}.`);

    const name = rename(tool.name, dialect.toolName, "tool-name-mapped", report);
    const { schema, changes } = adaptSchema(tool, path, rules);
    const about = `In the schema of ${quote(tool.name)},`;
    if (changes.length > 0) report("schema-adapted", `${about} ${changes.join("; ")}.`);
    const doubt = doubtAbout(schema);
    if (strict) checkStrict(tool, doubt, path, rules);
    else if (doubt)
      doubts.push({
        code: "schema-doubtful",
        message: `${about} ${doubt.path} ${doubt.message}. It is sent as it is.`,
        path,
      });

    return dialect.writeTool({
      name,
      description: unlessBlank(wellFormed(tool.description)),
      schema: strict ? { ...schema, additionalProperties: false } : schema,
      strict: strict || undefined,
    });
  });
  return { items, repairs, warnings: doubts.slice(0, MOST_LISTED) };
}

function checkStrict(
  { name, inputSchema }: ToolSpec,
  doubt: Issue | undefined,
  path: string,
  rules: BodyRules,
): void {
  const issues = [
    ...strictIssues(inputSchema, rules.strictTools === "claude" ? "claude" : "openai"),
    ...(rules.anyPropertyName ? [] : refusedNames(inputSchema)),
    ...(doubt ? [{ ...doubt, message: `It ${doubt.message}.` }] : []),
  ];
  if (issues.length === 0) return;
  throw defectFrom(
    "format-unsupported",
    `The model's strict mode would refuse the schema of tool ${quote(name)}. Change it, or leave out strict.`,
    issues.slice(0, MOST_LISTED).map((issue) => ({ ...issue, path: path + issue.path })),
  );
}

/** Such a name would be sent under `patternProperties`, which strict mode lacks. */
function refusedNames(root: JsonObject): Issue[] {
  const message = "Name it with up to 64 letters, digits, _, . and -.";
  return subschemasOf(root).flatMap(([schema, at]) =>
    Object.keys(membersOf(schema.properties))
      .filter((name) => !PLAIN_PROPERTY.test(name))
      .map((name) => ({ path: at + pointer("properties", name), message })),
  );
}

/** Claude compiles all strict tools into one grammar, so these limits hold for the whole request. */
export function faultOfClaudeTotals(tools: readonly ToolSpec[]): string | undefined {
  const schemas = tools.flatMap(({ inputSchema }) => subschemasOf(inputSchema).map(([schema]) => schema));
  const unions = schemas.filter((schema) => "anyOf" in schema || Array.isArray(schema.type));
  const totals = [
    ["strict tools", tools.length, 20],
    ["optional parameters in strict tools", schemas.flatMap(optionalIn).length, 24],
    ["parameters of several types in strict tools", unions.length, 16],
  ] as const;
  for (const [what, given, most] of totals) {
    if (given <= most) continue;
    return `Claude takes at most ${most} ${what}, and this turn has ${figure(given)}. Make fewer tools strict.`;
  }
  return undefined;
}
