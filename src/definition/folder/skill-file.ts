import { figure, pointer } from "../../core/defect.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";
import type { Markdown } from "./front-matter.js";

export interface SkillFile {
  readonly name: string;
  readonly skill: { readonly description: unknown; readonly instructions: string };
  readonly places: ReadonlyMap<string, Place>;
}

// From the Agent Skills format.
const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const NAME_LENGTH = 64;
const DESCRIPTION_LENGTH = 1024;
const KEYS = new Set(["name", "description", "license", "compatibility", "metadata", "allowed-tools"]);

/** The skill in a `SKILL.md`. What only bends the Agent Skills format is a warning. */
export function skillFrom(markdown: Markdown, folderName: string, findings: Findings<Place>): SkillFile {
  const { fields, body, bodyPlace } = markdown;
  const top = { file: bodyPlace.file, line: 1 };
  const placeOf = (key: string) => fields?.places.get(pointer(key)) ?? top;
  const keys = Object.keys(fields?.value ?? {});
  const field = (wanted: string) => {
    const key = keys.includes(wanted) ? wanted : (keys.find((k) => k.toLowerCase() === wanted) ?? wanted);
    if (key !== wanted)
      findings.warn(placeOf(key), `"${key}" is read as "${wanted}". Write it in lower case.`);
    const value = fields?.value[key] ?? "";
    return { key, value: typeof value === "string" ? value.trim() : value, place: placeOf(key) };
  };

  const [named, described] = [field("name"), field("description")];
  const name = nameFrom(named.value, folderName, (message) => findings.warn(named.place, message));
  const description = descriptionFrom(described.value, body, (m) => findings.warn(described.place, m));

  if (keys.includes("allowed-tools")) {
    const message = '"allowed-tools" has no effect: a skill is text. List tools on the agent.';
    findings.warn(placeOf("allowed-tools"), message);
  }
  for (const key of keys.filter((k) => !KEYS.has(k) && k !== named.key && k !== described.key)) {
    findings.warn(placeOf(key), `"${key}" is not in the Agent Skills format and is not used.`);
  }
  return {
    name,
    skill: { description, instructions: body },
    places: new Map([
      ["", named.place],
      ["/description", described.place],
      ["/instructions", bodyPlace],
    ]),
  };
}

type Warn = (message: string) => void;

function nameFrom(given: unknown, folderName: string, warn: Warn): string {
  const hasName = typeof given === "string" && given !== "";
  const name = hasName ? given.normalize("NFC") : folderName;
  if (!hasName) warn(`This skill has no "name", so it takes its folder's: "${name}".`);
  else if (name !== folderName) warn(`This skill loads as "${name}", though its folder is "${folderName}".`);
  if (name.length > NAME_LENGTH || !NAME.test(name)) {
    warn(`A skill's name should be up to ${NAME_LENGTH} lower-case letters, digits and single hyphens.`);
  }
  return name;
}

function descriptionFrom(given: unknown, body: string, warn: Warn): unknown {
  if (given === "") {
    warn('This skill has no "description", so its first line stands in. Say when the skill applies.');
    const [firstLine = ""] = body.split("\n", 1);
    return firstLine.replace(/^\s*#+\s/, "").trim();
  }
  if (typeof given === "string" && Array.from(given).length > DESCRIPTION_LENGTH) {
    warn(`The description is over the format's ${figure(DESCRIPTION_LENGTH)} characters. All of it is kept.`);
  }
  return given;
}
