import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { JsonObject } from "../../base/json.js";
import { DEFAULT_LIMITS, type Limits } from "../../core/limits.js";
import { readAgents } from "./agents.js";
import type { Packages } from "./config-module.js";
import { readFields } from "./data-file.js";
import { Draft } from "./draft.js";
import { type Entry, Files } from "./files.js";
import { Findings } from "../../base/findings.js";
import { type Finding, listOf, type Place } from "./place.js";
import { onlyOne, parseEntry, type Reading } from "./reading.js";
import { readSkills } from "./skills.js";
import { readToolLists } from "./tool-lists.js";
import { readMemory, readWorkspaceFiles, WORKSPACE_FILES } from "./workspace.js";

export interface FolderOptions {
  readonly limits?: Limits;
  readonly packages?: Packages;
}

/** A folder as it was read. Its definition has yet to be compiled. */
export interface Folder {
  /** Incomplete where there is a fault. From a config module, it may hold functions and zod schemas. */
  readonly definition: JsonObject;
  readonly findings: readonly Finding[];
  /** Where the part of the definition at a JSON Pointer was written. */
  locate(path: string): Place;
}

export const ROOT_FILE = /^mullion\.(ya?ml|json|config\.m?[jt]s)$/i;
export const CONFIG_MODULE = /^mullion\.config\.m?[jt]s$/i;
const WORKSPACE_STEMS = WORKSPACE_FILES.join("|");
export const LOADED_NAME = new RegExp(
  `${ROOT_FILE.source}|^(agents|skills|tools|memory|(${WORKSPACE_STEMS})\\.md)$`,
  "i",
);

/** Names that were surely meant to be loaded. Other files are the app's own business. */
const NEAR_MISSES: readonly (readonly [RegExp, string])[] = [
  [/^mullion(\.config)?\.(ya?ml|json|toml|[cm]?[jt]s)/i, "mullion.yaml, mullion.json or mullion.config.ts"],
  [/^agent(\.(md|ya?ml))?$|^agents\.ya?ml$/i, "agents/<id>.md"],
  [/^skill(s?\.md)?$/i, "skills/<name>/SKILL.md"],
  [/^memory\.md$|^memories$/i, "memory/MEMORY.md"],
  [new RegExp(`^(${WORKSPACE_STEMS})\\.(md\\.\\w+|markdown|txt)$`, "i"), "a name that ends in .md"],
];

/** Reads a folder into a definition. All that is wrong with its files is in `findings`; nothing is thrown. */
export async function loadFolder(dir: string, options: FolderOptions = {}): Promise<Folder> {
  const { limits = DEFAULT_LIMITS } = options;
  const findings = new Findings<Place>();
  const draft = new Draft(findings);
  const reading = {
    findings,
    draft,
    files: new Files(findings, limits.bodyBytes),
    maxDepth: limits.nestingDepth,
  };

  const real = await realpath(dir).catch(() => resolve(dir));
  const entries = await reading.files.list({ file: ".", real });
  const find = (name: RegExp) => onlyOne(entries, name, findings);
  if (findings.faults.length === 0 && !entries.some(({ name }) => LOADED_NAME.test(name))) {
    findings.fault(
      { file: "." },
      'There is no mullion.yaml, agents/ or skills/ here. "mullion init" makes them.',
    );
  }

  const [root, agents, skills, memory] = [ROOT_FILE, /^agents$/i, /^skills$/i, /^memory$/i].map(find);
  if (root) await readRootFile(reading, root, options.packages);
  if (agents) await readAgents(reading, agents);
  if (skills) await readSkills(reading, skills, real);
  for (const entry of entries.filter(({ name, kind }) => /^tools$/i.test(name) && kind === "folder")) {
    await readToolLists(reading, entry, limits);
  }
  await readWorkspaceFiles(reading, entries);
  if (memory) await readMemory(reading, memory);

  for (const { name, file } of entries.filter((entry) => !LOADED_NAME.test(entry.name))) {
    const meant = NEAR_MISSES.find(([pattern]) => pattern.test(name))?.[1];
    if (meant) findings.warn({ file }, `Not loaded. Did you mean ${meant}?`);
  }
  return { definition: draft.definition, findings: listOf(findings), locate: (path) => draft.locate(path) };
}

async function readRootFile(reading: Reading, entry: Entry, packages?: Packages): Promise<void> {
  const fields = CONFIG_MODULE.test(entry.name)
    ? await (await import("./config-module.js")).readConfigModule(reading, entry, packages)
    : await parseEntry(reading, entry, "", readFields);
  if (fields) reading.draft.put([], fields.value, fields.places);
}
