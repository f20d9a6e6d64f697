import { figure, pointer } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { SECTION_KINDS } from "../../core/section-kinds.js";
import type { BuildOptions } from "../build.js";
import { NOT_LOADED } from "../code/call.js";
import type { CodeKind } from "../code/loaded-code.js";
import { isMarker } from "../code/marker.js";
import { FILE_TAGS } from "../liquid/engine.js";
import { outlineOf, type Outline } from "../liquid/outline.js";
import { parseExpression, parseTemplate } from "../liquid/template.js";
import { Fields, keysOf } from "../schema/fields.js";
import { OutOfTime, withinTime } from "../time-limit.js";
import { listIn, membersIn, objectIn, textsIn } from "../values.js";
import type { Findings } from "../../base/findings.js";
import { checkPrints, checkReads, type Visible } from "./reads.js";

/** Text that a section always holds, which must fit the section's budget. */
export interface FixedText {
  readonly path: string;
  readonly text: string;
  readonly budgetTokens: number;
}

/** A place in a definition that holds Liquid, or a marker in its stead. */
interface Site {
  /** Also its key in the object that `at` points to. */
  readonly kind: CodeKind;
  readonly at: string;
  readonly source: unknown;
  readonly sees: Visible["variables"];
  readonly budgetTokens?: unknown;
}

/** Checks each template, and answers the texts that remain to be counted. */
export function* checkTemplates(
  data: JsonObject,
  options: BuildOptions,
  findings: Findings,
): Generator<void, FixedText[]> {
  const ambient = objectIn(data.ambient);
  const scope = new Fields(objectIn(ambient.scope));
  const hidden = textsIn(ambient.private).map((entry) => ["scope", ...keysOf(entry, scope)]);
  const fixed: FixedText[] = [];
  for (const site of sitesIn(data, scope)) {
    yield;
    const { kind, source, budgetTokens } = site;
    const path = `${site.at}/${kind}`;
    if (typeof source !== "string") continue;
    if (isMarker(source) || kind === "sectionsFrom") {
      const found = options.code(source)?.kind;
      const fault = found ? `stands for the code of a "${found}".` : NOT_LOADED;
      if (found !== kind) findings.fault(path, `The marker ${fault}`);
      continue;
    }
    const outline = readTemplate(source, kind, options.limits);
    if (typeof outline === "string") {
      findings.fault(path, outline);
      continue;
    }
    if (outline.readsClock) findings.fault(path, "A template has no clock. sys.time gives the time.");
    const visible = { variables: site.sees, hidden };
    yield* checkReads(outline, visible, path, findings);
    if (kind === "when") continue;
    yield* checkPrints(outline, visible, path, findings);
    const text = outline.fixedText.trim();
    if (typeof budgetTokens === "number" && budgetTokens > 0) fixed.push({ path, text, budgetTokens });
  }
  return fixed;
}

function* sitesIn(data: JsonObject, scope: Fields): Generator<Site> {
  const { sectionsFrom, sections } = objectIn(data.ambient);
  const sees = new Map([["scope", scope]]);
  yield { kind: "sectionsFrom", at: "/ambient", source: sectionsFrom, sees };
  for (const [index, section] of listIn(sections).map(objectIn).entries()) {
    const at = pointer("ambient", "sections", index);
    const budgetTokens = section.budgetTokens ?? SECTION_KINDS["sys.*"].budgetTokens;
    yield { kind: "text", at, source: section.text, sees, budgetTokens };
  }
  for (const [name, block] of membersIn(data.state)) {
    const budgetTokens = block.budgetTokens ?? SECTION_KINDS["render.*"].budgetTokens;
    const both = new Map([["value", new Fields(objectIn(block.schema))], ...sees]);
    yield { kind: "render", at: pointer("state", name), source: block.render, sees: both, budgetTokens };
  }
  const result = new Map([["value", new Fields({})]]);
  for (const [name, { when, view }] of membersIn(data.tools)) {
    yield { kind: "when", at: pointer("tools", name), source: when, sees };
    yield { kind: "view", at: pointer("tools", name), source: view, sees: result };
  }
}

// Parsing anything shorter takes a few milliseconds at most.
const SHORT_SOURCE = 2_000;

/** Its outline, or why it cannot be read. */
function readTemplate(source: string, kind: CodeKind, { templateMs }: Limits): Outline | string {
  const read = (): Outline => outlineOf(kind === "when" ? parseExpression(source) : parseTemplate(source));
  try {
    return source.length < SHORT_SOURCE ? read() : withinTime(templateMs, read);
  } catch (error) {
    if (error instanceof OutOfTime) return `Reading it takes over ${figure(templateMs)} ms (templateMs).`;
    const hasBraces = kind === "when" && /^\s*\{[{%]/.test(source);
    return hasBraces ? 'Write the condition without braces, as in: scope.plan == "teams"' : whyUnread(error);
  }
}

function whyUnread(error: unknown): string {
  const { message } = error as Error;
  const tag = FILE_TAGS.find((name) => message.startsWith(`tag "${name}" not found`));
  if (tag) return `A template has no file access, so it cannot use "${tag}".`;
  if (message.startsWith("undefined filter: sample")) return 'A template has no randomness: remove "sample".';
  if (message.startsWith("Maximum call stack")) return "Its tags are nested too deep.";
  return `Is not valid Liquid: ${message.slice(0, 300)}`;
}
