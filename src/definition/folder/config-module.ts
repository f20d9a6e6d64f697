import { createRequire } from "node:module";
import { dirname, relative, sep } from "node:path";
import { createJiti } from "jiti";
import { isObject, type JsonObject } from "../../base/json.js";
import type { Fields } from "./data-file.js";
import type { Entry } from "./files.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";
import type { Reading } from "./reading.js";

/** Packages that a config may import without installing them, by name. */
export type Packages = () => Promise<Readonly<Record<string, unknown>>>;

/** Runs `mullion.config.{ts,js,mjs}` and answers its default export. Nothing after a fault. */
export async function readConfigModule(
  { files, findings }: Reading,
  entry: Entry,
  packages?: Packages,
): Promise<Fields | undefined> {
  const source = await files.text(entry);
  if (source === undefined) return undefined;

  // The folder's own copy of a package wins, but for Mullion: definitions must come from the one that runs.
  const offered = Object.entries((await packages?.()) ?? {});
  const virtualModules = Object.fromEntries(
    offered.filter(([n]) => n === "mullion" || !isInstalled(n, entry)),
  );
  // Nothing is cached, so that each load sees the latest edit.
  const jiti = createJiti(entry.real, {
    virtualModules,
    moduleCache: false,
    fsCache: false,
    interopDefault: true,
  });
  try {
    const options = { filename: entry.real, async: true, forceTranspile: true };
    const exports: unknown = await jiti.evalModule(source, options);
    const value: unknown = isObject(exports) && "default" in exports ? await exports.default : undefined;
    if (isObject(value)) return definitionIn(value, { file: entry.file }, findings);
    findings.fault(
      { file: entry.file },
      "Export what createRuntime takes: export default { agents: { … } }.",
    );
  } catch (error) {
    const [message] = (error instanceof Error ? error.message : String(error)).split("\n");
    findings.fault(placeOfError(error, entry), `This could not be run: ${message?.trim()}`);
  }
  return undefined;
}

/** What `createRuntime` takes besides a definition, and the flag that does each one's job. */
const RUNTIME_OPTIONS = new Map([
  ["app", "--app"],
  ["db", "--db"],
  ["limits", "the --max-… flags"],
  ["retentionMs", "--retention"],
]);

function definitionIn(config: JsonObject, place: Place, findings: Findings<Place>): Fields {
  for (const [key, flag] of RUNTIME_OPTIONS) {
    if (config[key] !== undefined) findings.warn(place, `"${key}" is not used by the command. Use ${flag}.`);
  }
  const members = Object.entries(config).filter(([key]) => !RUNTIME_OPTIONS.has(key));
  return { value: Object.fromEntries(members), places: new Map([["", place]]) };
}

function isInstalled(name: string, from: Entry): boolean {
  try {
    createRequire(from.real).resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** The first of the folder's own files that the error's stack names. */
function placeOfError(error: unknown, entry: Entry): Place {
  const folder = dirname(entry.real);
  for (const frame of String(error instanceof Error ? error.stack : "").split("\n")) {
    const at = frame.indexOf(folder + sep);
    const [, path, line] = (at !== -1 && /^(.+?):(\d+):\d+/.exec(frame.slice(at))) || [];
    if (path && !path.includes("node_modules")) {
      return { file: relative(folder, path).replaceAll(sep, "/"), line: Number(line) };
    }
  }
  return { file: entry.file };
}
