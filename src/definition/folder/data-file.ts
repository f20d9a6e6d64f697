import type { YAMLError } from "yaml";
import { isObject, type JsonObject } from "../../base/json.js";
import type { Findings } from "../../base/findings.js";
import { lineAt, type Place } from "./place.js";
import { isEmpty, parseYaml } from "./parse-yaml.js";
import { readValue } from "./yaml-value.js";

export interface DataFile {
  readonly file: string;
  readonly text: string;
  /** The pointer at which its content will sit in the definition. */
  readonly base: string;
  readonly maxDepth: number;
}

export interface Fields {
  readonly value: JsonObject;
  /** By JSON Pointer, relative to the value. */
  readonly places: ReadonlyMap<string, Place>;
}

/** The map that a YAML or JSON file holds. Nothing after a fault. */
export function readFields(data: DataFile, findings: Findings<Place>): Fields | undefined {
  const { file } = data;
  const isJson = /\.json$/i.test(file);
  const text = isJson ? blankJsonExtras(data.text) : data.text;
  // JSON is read as YAML too, which gives its lines and shows a repeated key.
  const { documents, errors, lines } = parseYaml(text, isJson);
  const placeOf = (offset: number): Place => ({ file, line: Math.max(1, lines.linePos(offset).line) });

  const [document, second] = documents.filter((found) => !isEmpty(found));
  const [error] = errors;
  const jsonError = isJson && text.trim() !== "" ? jsonErrorOf(text) : undefined;
  const pasted = (error ?? jsonError) && PASTING_SLIPS.find(([pattern]) => pattern.test(text));
  if (pasted) {
    findings.fault({ file, line: lineAt(text, text.search(pasted[0])) }, pasted[1]);
  } else if (jsonError) {
    const line = lineAt(text, jsonError.offset ?? error?.pos[0] ?? text.trimEnd().length);
    findings.fault({ file, line }, `This is not valid JSON: ${jsonError.message}.`);
  } else if (error) {
    // Only the first: the rest are mostly its echoes.
    findings.fault(placeOf(Math.min(error.pos[0], text.trimEnd().length)), explain(error));
  } else if (second) {
    findings.fault(placeOf(second.range?.[0] ?? 0), "A second YAML document starts here. Make the two one.");
  } else if (!document) {
    return { value: {}, places: new Map([["", { file, line: 1 }]]) };
  } else {
    const read = readValue({ ...data, text, document, isJson, placeOf }, findings);
    if (read && isObject(read.value)) return { value: read.value, places: read.places };
    if (read)
      findings.fault(read.places.get("") ?? { file }, 'Expected keys and their values, as in "key: value".');
  }
  return undefined;
}

/** Causes that a parser's own message hides. */
const PASTING_SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^```/m, "This is a Markdown fence. Remove the lines that start with ```."],
  [
    /^[ \t]*([\w"-]+:|-)?\u00a0/m,
    "This line has a no-break space where a plain one is needed. Type it again.",
  ],
  [/^<{7} /m, "This is a merge conflict. Resolve it."],
];

const QUOTE_IT = "Put the value in quotes, or start it with | and indent it on the next line.";
const ADVICE: Readonly<Partial<Record<YAMLError["code"], string>>> = {
  BLOCK_AS_IMPLICIT_KEY: `If the text holds ": ", it needs quotes; otherwise check the indentation.`,
  BAD_SCALAR_START: QUOTE_IT,
  UNEXPECTED_TOKEN: QUOTE_IT,
  TAG_RESOLVE_FAILED: "Tags are not supported. Put text that starts with ! in quotes.",
  BAD_DQ_ESCAPE: "Inside double quotes, write a backslash twice; or use single quotes.",
  TAB_AS_INDENT: "Indent with spaces.",
};

function explain({ code, message }: YAMLError): string {
  return `This is not valid YAML: ${message}. ${ADVICE[code] ?? ""}`.trimEnd();
}

const JSON_STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`;
const JSON_COMMENT = new RegExp(String.raw`${JSON_STRING}|//.*|/\*[^]*?(?:\*/|$)`, "g");
const TRAILING_COMMA = new RegExp(String.raw`${JSON_STRING}|,(?=\s*[\]}])`, "g");

/** Comments and trailing commas, which editors allow in settings files, become spaces. Lines stay put. */
export function blankJsonExtras(text: string): string {
  const blank = (match: string) => (match.startsWith('"') ? match : match.replace(/[^\n]/g, " "));
  return text.replace(JSON_COMMENT, blank).replace(TRAILING_COMMA, blank).replace(/^\t+/gm, blank);
}

function jsonErrorOf(text: string): { message: string; offset?: number } | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = /at position (\d+)/.exec(message)?.[1];
    return {
      message: message.replace(/( in JSON)? at position \d+.*|, (\.\.\.)?".*/s, ""),
      offset: offset === undefined ? undefined : Number(offset),
    };
  }
}
