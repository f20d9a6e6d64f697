import { ToolDefinition } from "../../../schemas/definition.js";
import { Findings } from "../../base/findings.js";
import { isObject, type JsonObject, parseExact } from "../../base/json.js";
import type { Issue } from "../../core/defect.js";
import type { Limits } from "../../core/limits.js";
import { checkShape } from "../../request/check-shape.js";
import { faultsOfToolSchema } from "../checks/schemas.js";
import { dialectOf } from "../schema/validator.js";
import { isDeeperThan, objectIn } from "../values.js";
import { blankJsonExtras } from "./data-file.js";
import type { PlacedTool } from "./draft.js";
import { type Entry, Files } from "./files.js";
import type { Place } from "./place.js";
import type { Reading } from "./reading.js";

const LIST_FILE = /\.json$/i;

/**
 * Reads each `tools/<server>.json`, an MCP `tools/list` result. Nothing here is a fault: the lists are written
 * by others, and the folder may hold the app's own code too.
 */
export async function readToolLists(
  { draft, findings }: Reading,
  folder: Entry,
  limits: Limits,
): Promise<void> {
  const unread = new Findings<Place>();
  const files = new Files(unread, limits.bodyBytes);
  const tools = new Map<string, PlacedTool>();
  for (const entry of await files.list(folder)) {
    const text = entry.kind !== "folder" && LIST_FILE.test(entry.name) ? await files.text(entry) : undefined;
    if (text === undefined) continue;
    const lineOf = linesOfNames(text);
    for (const [at, listed] of listIn(text, entry.file, unread).entries()) {
      const { name: own } = objectIn(listed);
      const isNamed = typeof own === "string" && own !== "";
      const name = `${entry.name.replace(LIST_FILE, "")}__${isNamed ? own : ""}`;
      const place = { file: entry.file, line: lineOf.get(JSON.stringify(own))?.shift() };
      const tool = !isNamed
        ? "It has no name."
        : tools.has(name)
          ? "An earlier tool has its name."
          : toolFrom(objectIn(listed), name, limits);
      const which = isNamed
        ? `The tool ${JSON.stringify(own.slice(0, limits.nameLength))}`
        : `Tool ${at + 1} of this list`;
      if (typeof tool === "string") findings.warn(place, `${which} is left out. ${tool}`);
      else tools.set(name, { tool, place });
    }
  }
  for (const { at, message } of unread.faults) findings.warn(at, `Not loaded. ${message}`);
  for (const { at, message } of unread.warnings) findings.warn(at, message);
  if (tools.size > 0) draft.putListedTools(tools);
}

/** Takes the result, the JSON-RPC answer around it, or the bare list. */
function listIn(text: string, file: string, findings: Findings<Place>): readonly unknown[] {
  let value: unknown;
  try {
    value = parseExact(blankJsonExtras(text));
  } catch (error) {
    findings.fault({ file }, `This is not valid JSON: ${(error as Error).message}.`);
    return [];
  }
  const result = objectIn(value).result ?? value;
  const { tools = result, nextCursor } = objectIn(result);
  if (nextCursor)
    findings.warn({ file }, "This is one page of a longer list. Follow nextCursor and save them all.");
  if (Array.isArray(tools)) return tools;
  findings.fault({ file }, 'Expected an MCP tools/list result, as in {"tools": [{"name": …}]}.');
  return [];
}

/** The tool, or why it cannot be used. A list is not trusted with templates, and what no one reads is not kept. */
function toolFrom(listed: JsonObject, name: string, limits: Limits): JsonObject | string {
  const { description, inputSchema, examples, strict, fold } = listed;
  if (name.length > limits.nameLength)
    return `Its name is over ${limits.nameLength} characters (nameLength).`;
  // The definition, its tools and the tool are three levels more.
  if (isDeeperThan(inputSchema, limits.nestingDepth - 3))
    return "Its schema is nested too deep (nestingDepth).";
  const title = [listed.title, objectIn(listed.annotations).title].find((text) => typeof text === "string");
  const shape = checkShape(
    ToolDefinition,
    {
      title,
      description,
      inputSchema: isObject(inputSchema) ? inKnownDialect(inputSchema) : inputSchema,
      examples,
      strict,
      fold,
    },
    limits,
  );
  const [fault] = shape.ok ? faultsOf(shape.value, limits) : shape.issues;
  if (shape.ok && !fault)
    return Object.fromEntries(Object.entries(shape.value).filter(([, value]) => value !== undefined));
  return `At ${fault?.path}: ${fault?.message}`;
}

/** Generators name dialects such as draft-04 for schemas that mean the same in ours. */
function inKnownDialect(schema: JsonObject): JsonObject {
  const { $schema: _other, ...bare } = schema;
  return dialectOf(schema) ? schema : bare;
}

function faultsOf({ inputSchema = {}, strict }: ToolDefinition, limits: Limits): Issue[] {
  return faultsOfToolSchema(inputSchema, limits, strict).map((fault) => ({
    ...fault,
    path: `/inputSchema${fault.path}`,
  }));
}

/** For each name, as JSON, the lines on which it is given. */
function linesOfNames(text: string): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  for (const [at, line] of text.split("\n").entries()) {
    for (const [, name = ""] of line.matchAll(/"name"\s*:\s*("[^"]*")/g)) {
      (lines.get(name) ?? lines.set(name, []).get(name))?.push(at + 1);
    }
  }
  return lines;
}
