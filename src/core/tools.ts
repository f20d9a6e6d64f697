import type { Pausable } from "../base/pace.js";
import { type ClientBody, takesOnlyMessages } from "./client.js";
import { defectAt, pointer } from "./defect.js";
import type { Agent, Definition, Scope, Tool } from "./definition.js";
import type { ToolSpec } from "./message.js";
import { DELIVERY_TOOL, deliveryTool, type Deliverable } from "./delivery.js";

export interface OwnTool extends Partial<ToolSpec>, Pick<Tool, "title" | "examples"> {
  readonly name: string;
  /** It joins the catalogue, and is sent only where it is loaded. */
  readonly offer?: boolean;
}

export interface ToolRequest {
  readonly tools?: readonly OwnTool[];
  readonly client?: ClientBody;
  readonly deliverable?: Deliverable;
}

export interface OfferedTools {
  /** The agent's, where their `when` holds. */
  readonly declared: readonly ToolSpec[];
  /** The request's, the deliverable's, the built-in ones, then those loaded from the catalogue. */
  readonly added: readonly ToolSpec[];
}

export function specOf({ name, description = "", inputSchema, strict, written }: OwnTool): ToolSpec {
  return {
    name,
    description,
    inputSchema: inputSchema ?? { type: "object", properties: {} },
    ...(strict && { strict }),
    ...(written && { written }),
  };
}

export function* offerTools(
  definition: Definition,
  agent: Agent | undefined,
  scope: Scope,
  request: ToolRequest,
  builtins: readonly ToolSpec[],
): Pausable<OfferedTools> {
  const declared: ToolSpec[] = [];
  const names = new Set(takesOnlyMessages(request.client) ? [] : agent?.tools);
  // The gateway's client runs the tools, so where both describe one, its own description holds.
  for (const { name } of request.client ? (request.tools ?? []) : []) names.delete(name);
  for (const name of names) {
    const tool = definition.tools.get(name);
    if (tool && (tool.when?.(scope) ?? true)) declared.push(tool.spec);
    if (tool?.when) yield;
  }
  if (!request.tools && !request.deliverable && builtins.length === 0) return { declared, added: [] };

  const taken = new Set(declared.map(({ name }) => name));
  if (request.deliverable) taken.add(DELIVERY_TOOL);
  const added = (request.tools ?? []).flatMap((tool, index) => {
    if (taken.has(tool.name)) {
      const message = `This turn already has a tool named ${JSON.stringify(tool.name)}. Give each tool its own name.`;
      throw defectAt("request-invalid", pointer("tools", index, "name"), message);
    }
    taken.add(tool.name);
    return tool.offer ? [] : specOf(tool);
  });
  const clash = builtins.find(({ name }) => taken.has(name));
  if (clash) {
    const message = `This turn has a tool of its own named ${JSON.stringify(clash.name)}. Remove that tool, or the built-in.`;
    throw defectAt("request-invalid", "/builtins", message);
  }
  return {
    declared,
    added: [...added, ...(request.deliverable ? [deliveryTool(request.deliverable)] : []), ...builtins],
  };
}
