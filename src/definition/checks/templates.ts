import { figure, pointer } from "../../core/defect.js";
import { isObject, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { AMBIENT_TOKENS, STATE_TOKENS, type BuildOptions } from "../build.js";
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
  readonly kind: CodeKind;
  readonly path: string;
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
    const { kind, path, source, budgetTokens } = site;
    if (typeof source !== "string") continue;
    if (isMarker(source) || kind === "sectionsFrom") {
      checkMarker(source, site, options, findings);
      continue;
    }
    const outline = readTemplate(source, site, options.limits, findings);
    if (!outline) continue;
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
  const ambient = objectIn(data.ambient);
  const sees = new Map([["scope", scope]]);
  yield { kind: "sectionsFrom", path: "/ambient/sectionsFrom", source: ambient.sectionsFrom, sees };
  for (const [at, section] of listIn(ambient.sections).entries()) {
    if (!isObject(section)) continue;
    const path = pointer("ambient", "sections", at, "text");
    yield {
      kind: "text",
      path,
      source: section.text,
      sees,
      budgetTokens: section.budgetTokens ?? AMBIENT_TOKENS,
    };
  }
  for (const [name, block] of membersIn(data.state)) {
    yield {
      kind: "render",
      path: pointer("state", name, "render"),
      source: block.render,
      sees: new Map([["value", new Fields(objectIn(block.schema))], ...sees]),
      budgetTokens: block.budgetTokens ?? STATE_TOKENS,
    };
  }
  const result = new Map([["value", new Fields({})]]);
  for (const [name, { when, view }] of membersIn(data.tools)) {
    yield { kind: "when", path: pointer("tools", name, "when"), source: when, sees };
    yield { kind: "view", path: pointer("tools", name, "view"), source: view, sees: result };
  }
}

function checkMarker(marker: string, { kind, path }: Site, { code }: BuildOptions, findings: Findings): void {
  const found = code(marker)?.kind;
  if (found === undefined) findings.fault(path, `The marker ${NOT_LOADED}`);
  else if (found !== kind) findings.fault(path, `The marker stands for the code of a "${found}".`);
}

// Parsing anything shorter takes a few milliseconds at most.
const SHORT_SOURCE = 2_000;

function readTemplate(source: string, site: Site, limits: Limits, findings: Findings): Outline | undefined {
  const read = (): Outline =>
    outlineOf(site.kind === "when" ? parseExpression(source) : parseTemplate(source));
  try {
    const outline = source.length < SHORT_SOURCE ? read() : withinTime(limits.templateMs, read);
    if (outline.readsClock) findings.fault(site.path, "A template has no clock. sys.time gives the time.");
    return outline;
  } catch (error) {
    findings.fault(site.path, whyUnread(error, site, limits));
    return undefined;
  }
}

function whyUnread(error: unknown, { kind, source }: Site, { templateMs }: Limits): string {
  if (error instanceof OutOfTime) return `Reading it takes over ${figure(templateMs)} ms (templateMs).`;
  if (kind === "when" && /^\s*\{[{%]/.test(String(source))) {
    return 'Write the condition without braces, as in: scope.plan == "teams"';
  }
  const { message } = error as Error;
  const tag = FILE_TAGS.find((name) => message.startsWith(`tag "${name}" not found`));
  if (tag) return `A template has no file access, so it cannot use "${tag}".`;
  if (message.startsWith("undefined filter: sample")) return 'A template has no randomness: remove "sample".';
  if (message.startsWith("Maximum call stack")) return "Its tags are nested too deep.";
  return `Is not valid Liquid: ${message.slice(0, 300)}`;
}
