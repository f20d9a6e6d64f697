import { pointer } from "../../core/defect.js";
import { type Fields, readFields } from "./data-file.js";
import type { Entry } from "./files.js";
import { readMarkdown } from "./front-matter.js";
import { parseEntry, type Reading } from "./reading.js";

const AGENT_FILE = /^(?<id>.+?)(\.agent)?\.(?<extension>md|markdown|ya?ml|json)$/is;
const LISTS_OF_NAMES = ["tools", "offerTools", "builtins", "state", "useSkills", "offerSkills"];

/** Reads `agents/<id>.md`, `.yaml` and `.json`. */
export async function readAgents(reading: Reading, folder: Entry): Promise<void> {
  const { files, findings, draft } = reading;
  for (const entry of await files.list(folder)) {
    const { id, extension = "" } = AGENT_FILE.exec(entry.name)?.groups ?? {};
    if (id === undefined || entry.kind === "folder" || /^readme$/i.test(id)) {
      const message = "Not loaded. An agent is a file agents/<id>.md, .yaml or .json, other than a README.";
      findings.warn({ file: entry.file }, message);
      continue;
    }
    const base = pointer("agents", id);
    const agent = /^m/i.test(extension)
      ? await readMarkdownAgent(reading, entry, base)
      : await parseEntry(reading, entry, base, readFields);
    if (!agent) continue;
    const places = new Map([...agent.places, ["", { file: entry.file, line: 1 }]]);
    draft.put(["agents", id], fromOtherTools(reading, id, agent), places);
  }
}

async function readMarkdownAgent(reading: Reading, entry: Entry, base: string): Promise<Fields | undefined> {
  const markdown = await parseEntry(reading, entry, base, readMarkdown);
  if (!markdown) return undefined;
  const { fields = { value: {}, places: new Map() }, body, bodyPlace } = markdown;
  if (!fields.places.has("/prompt")) {
    return {
      value: { ...fields.value, prompt: body },
      places: new Map([...fields.places, ["/prompt", bodyPlace]]),
    };
  }
  if (body !== "") {
    reading.findings.fault(bodyPlace, 'The prompt is given both here and as "prompt" above. Keep one.');
  }
  return fields;
}

/** Agent files written for other tools repeat their name, and list tools on one line, with commas. */
function fromOtherTools({ findings }: Reading, id: string, { value, places }: Fields): unknown {
  const { name, ...agent } = value as Record<string, unknown>;
  const place = places.get("/name");
  if (place && name !== id) {
    findings.warn(place, `"name" is not used. An agent's id is the name of its file: "${id}".`);
  }
  for (const key of LISTS_OF_NAMES) {
    const names = agent[key];
    if (typeof names === "string") agent[key] = names.split(",").flatMap((item) => item.trim() || []);
  }
  return agent;
}
