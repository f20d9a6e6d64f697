import { Defect, figure } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";
import { wellFormed } from "../../core/well-formed.js";
import type { Written } from "../provider.js";
import { quote } from "../quote.js";
import type { Dialect } from "./dialect.js";
import type { Report } from "./report.js";
import { rename } from "./names.js";
import { adaptSchema } from "./schema.js";
import { unlessBlank } from "./text.js";

export interface ToolRules {
  readonly maxTools?: number;
  /** The names that `properties` may hold, where the provider restricts them. */
  readonly propertyName?: RegExp;
}

/** A tool that the provider takes. */
export interface Declared {
  readonly name: string;
  readonly description: string | undefined;
  readonly schema: JsonObject;
}

export function declareTools(
  tools: readonly ToolSpec[],
  dialect: Dialect,
  { maxTools = Infinity, propertyName }: ToolRules,
  render: (tool: Declared) => JsonObject,
): Written {
  if (tools.length > maxTools) {
    throw new Defect(
      "format-unsupported",
      `The ${dialect.format} format takes at most ${maxTools} tools, and this turn offers ${figure(tools.length)}. ` +
        "Offer fewer, for example with a tool's when, or use another format.",
    );
  }
  const repairs: Repair[] = [];
  const report: Report = (code, message, renamed) => repairs.push({ code, message, ...renamed });
  const items = tools.map((tool) => {
    const name = rename(tool.name, dialect.toolName, "tool-name-mapped", report);
    const { schema, changes } = adaptSchema(tool, propertyName);
    if (changes.length > 0)
      report("schema-adapted", `In the schema of ${quote(tool.name)}, ${changes.join("; ")}.`);
    return render({ name, description: unlessBlank(wellFormed(tool.description)), schema });
  });
  return { items, repairs };
}
