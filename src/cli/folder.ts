import { join } from "node:path";
import type { Warning } from "../../schemas/common.js";
import { Defect, defectAt, pointer } from "../core/defect.js";
import type { JsonObject } from "../base/json.js";
import type { Limits } from "../core/limits.js";
import { loadFolder } from "../definition/folder/index.js";
import { describePlace, type Finding } from "../definition/folder/place.js";
import { counted, note, oneLine } from "./terminal.js";

/** Compiles or registers a definition. It throws `definition-invalid`, with pointers into the definition. */
export type Accept<Accepted> = (definition: JsonObject) => Promise<Accepted>;

interface Warned {
  readonly warnings: readonly Warning[];
}

export interface Examined<Accepted> {
  /** Absent where there is a fault. */
  readonly accepted?: Accepted;
  /** The files' and the compiler's, in order of file and line, with files as seen from the working directory. */
  readonly findings: readonly Finding[];
}

async function packages(): Promise<Record<string, unknown>> {
  const zod = await import("zod");
  return { mullion: await import("../index.js"), zod, "zod/v4": zod };
}

/** Reads a folder and hands its definition on, unless its files have faults. */
export async function examineFolder<Accepted extends Warned>(
  dir: string,
  accept: Accept<Accepted>,
  limits?: Limits,
): Promise<Examined<Accepted>> {
  const folder = await loadFolder(dir, { limits, packages });
  const findings = [...folder.findings];
  const add = (severity: Finding["severity"], { path = "", message }: Omit<Warning, "code">) =>
    findings.push({ severity, ...folder.locate(path), message, path });

  let accepted: Accepted | undefined;
  try {
    // Half a definition would add faults that are only echoes, such as a tool that seems to be missing.
    if (!findings.some(isFault)) accepted = await accept(folder.definition);
    for (const warning of accepted?.warnings ?? []) add("warning", warning);
  } catch (error) {
    if (!(error instanceof Defect) || !["definition-invalid", "too-large"].includes(error.defect))
      throw error;
    for (const issue of error.issues.length > 0 ? error.issues : [{ message: error.detail }])
      add("fault", issue);
  }
  findings.sort((a, b) => a.file.localeCompare(b.file, "en") || (a.line ?? 0) - (b.line ?? 0));
  return { accepted, findings: findings.map((finding) => ({ ...finding, file: join(dir, finding.file) })) };
}

/** Prints a folder's findings, and throws where one is a fault. */
export async function acceptFolder<Accepted extends Warned>(
  dir: string,
  accept: Accept<Accepted>,
  limits?: Limits,
): Promise<Accepted> {
  return reportFindings(dir, await examineFolder(dir, accept, limits));
}

export function reportFindings<Accepted>(dir: string, { accepted, findings }: Examined<Accepted>): Accepted {
  for (const finding of findings) {
    // The form that editors and CI systems turn into links.
    const label = isFault(finding) ? "error" : "warning";
    const path = finding.path ? ` (${finding.path})` : "";
    note(oneLine(`${describePlace(finding)}: ${label}: ${finding.message}${path}`));
  }
  if (accepted) return accepted;
  throw new Error(`${dir} has ${counted(findings.filter(isFault).length, "fault")}.`);
}

const isFault = ({ severity }: Finding) => severity === "fault";

/** A definition that can be sent to a server. As JSON, a function would vanish without a word. */
export function dataOnly(definition: JsonObject): JsonObject {
  const seen = new Set<unknown>();
  const pending: [string, unknown][] = [["", definition]];
  for (const [path, value] of pending) {
    const members = typeof value === "object" && value !== null && !seen.has(value) ? value : {};
    if (typeof value === "function" || "~standard" in members) {
      const message = 'This is code, which a server never accepts over HTTP. Run it with "mullion serve".';
      throw defectAt("definition-invalid", path, message);
    }
    seen.add(value);
    for (const [key, member] of Object.entries(members)) pending.push([path + pointer(key), member]);
  }
  return definition;
}
