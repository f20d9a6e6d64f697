import { pointer } from "../../core/defect.js";
import { isObject, type JsonObject } from "../../base/json.js";
import type { Findings } from "../../base/findings.js";
import { describePlace, type Place } from "./place.js";

export interface PlacedTool {
  readonly tool: JsonObject;
  readonly place: Place;
}

/** A definition as it is gathered from files, and where each part of it came from. */
export class Draft {
  private readonly places = new Map<string, Place>();
  definition: JsonObject = {};

  constructor(private readonly findings: Findings<Place>) {}

  /** `places` are by pointer, relative to the value. A second source for one part is a fault. */
  put(
    keys: readonly [] | readonly [string, string],
    value: unknown,
    places: ReadonlyMap<string, Place>,
  ): void {
    const [group, name] = keys;
    if (group === undefined || name === undefined) this.definition = value as JsonObject;
    else {
      const members = this.definition[group] ?? {};
      // The compiler reports a group of the wrong shape.
      if (!isObject(members)) return;
      if (Object.hasOwn(members, name) && members[name] !== null) {
        return this.clash(`${group}.${name}`, pointer(...keys), places.get(""));
      }
      this.definition = { ...this.definition, [group]: { ...members, [name]: value } };
    }
    this.note(pointer(...keys), places);
  }

  /** What the root file says of a listed tool is laid over it, so a list can be saved again as it comes. */
  putListedTools(listed: ReadonlyMap<string, PlacedTool>): void {
    const written = this.definition.tools ?? {};
    if (!isObject(written)) return;
    const tools = { ...written };
    for (const [name, { tool, place }] of listed) {
      const own = written[name] ?? {};
      tools[name] = isObject(own) ? { ...tool, ...own } : own;
      if (!(name in written)) this.places.set(pointer("tools", name), place);
    }
    this.definition = { ...this.definition, tools };
  }

  /** Adds to `workspace.files`, after those that the root file lists. */
  putWorkspaceFile(name: string, text: string, place: Place): void {
    const workspace = this.definition.workspace ?? {};
    if (!isObject(workspace)) return;
    const files: unknown = workspace.files ?? [];
    if (!Array.isArray(files)) return;
    const twin = files.findIndex((file) => isObject(file) && file.name === name);
    if (twin !== -1) return this.clash(`The workspace file ${name}`, `/workspace/files/${twin}`, place);
    this.definition = { ...this.definition, workspace: { ...workspace, files: [...files, { name, text }] } };
    this.note(`/workspace/files/${files.length}`, new Map([["", place]]));
  }

  /** The place of a pointer, or of the nearest thing around it: a missing key has no line of its own. */
  locate(path: string): Place {
    for (let at = path; ; at = at.slice(0, Math.max(0, at.lastIndexOf("/")))) {
      const place = this.places.get(at);
      if (place) return place;
      if (at === "") return { file: "." };
    }
  }

  private note(base: string, places: ReadonlyMap<string, Place>): void {
    for (const [path, place] of places) this.places.set(base + path, place);
  }

  private clash(what: string, path: string, second: Place = { file: "." }): void {
    const first = describePlace(this.locate(path));
    this.findings.fault(second, `${what} is defined both here and in ${first}. Remove or rename one.`);
  }
}
