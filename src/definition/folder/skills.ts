import { pointer } from "../../core/defect.js";
import type { Entry } from "./files.js";
import { readMarkdown } from "./front-matter.js";
import { onlyOne, parseEntry, type Reading } from "./reading.js";
import { skillFrom } from "./skill-file.js";

const SKILL_FILE = /^skill\.md$/i;
// Papers for people, which no instructions rely on.
const PAPERWORK = /^(licen[cs]e|notice|copying|readme|changelog)(\.(md|txt))?$/i;
const NAMES_SHOWN = 3;

/** Reads every `SKILL.md` under `skills/`, at any depth, through links. */
export async function readSkills(reading: Reading, folder: Entry, root: string): Promise<void> {
  const strays = await walk(reading, folder, new Map([[root, "."]]));
  if (strays.length === 0) return;
  const message = `Not loaded: ${listed(strays, folder)}. A skill is a file skills/<name>/SKILL.md.`;
  reading.findings.warn({ file: folder.file }, message);
}

/** Answers the files below `folder` that belong to no skill. `seen` has each folder's first path. */
async function walk(reading: Reading, folder: Entry, seen: Map<string, string>): Promise<Entry[]> {
  const { files, findings } = reading;
  const earlier = seen.get(folder.real);
  if (earlier !== undefined) {
    findings.warn({ file: folder.file }, `Not read again: through a link, this is the folder "${earlier}".`);
    return [];
  }
  seen.set(folder.real, folder.file);

  const entries = await files.list(folder);
  const skillFile = onlyOne(entries, SKILL_FILE, findings);
  if (skillFile) await readSkill(reading, skillFile, folder.name);

  let strays: Entry[] = [];
  for (const entry of entries.filter(({ name }) => !SKILL_FILE.test(name) && !PAPERWORK.test(name))) {
    if (entry.kind === "folder") strays = strays.concat(await walk(reading, entry, seen));
    else if (entry.kind === "file") strays.push(entry);
    else findings.warn({ file: entry.file }, "Not loaded: this is a broken link, or not a regular file.");
  }
  if (!skillFile) return strays;
  if (strays.length > 0) {
    const message = `Only this file's text reaches the model. Not loaded: ${listed(strays, folder)}.`;
    findings.warn({ file: skillFile.file }, message);
  }
  return [];
}

async function readSkill(reading: Reading, entry: Entry, folderName: string): Promise<void> {
  const { draft, findings } = reading;
  if (entry.name !== "SKILL.md")
    findings.warn({ file: entry.file }, "Other tools find this only as SKILL.md.");
  const markdown = await parseEntry(reading, entry, pointer("skills", folderName), readMarkdown);
  if (!markdown) return;
  const { name, skill, places } = skillFrom(markdown, folderName, findings);
  draft.put(["skills", name], skill, places);
}

function listed(entries: readonly Entry[], within: Entry): string {
  const names = entries.slice(0, NAMES_SHOWN).map(({ file }) => file.slice(within.file.length + 1));
  const more = entries.length - names.length;
  return names.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
