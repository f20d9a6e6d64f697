import { isAlias, isMap, isScalar, visit } from "yaml";
import { type DataFile, type Fields, readFields } from "./data-file.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";
import { isEmpty, parseYaml } from "./parse-yaml.js";

export interface Markdown {
  /** Absent where the file has no front matter. */
  readonly fields?: Fields;
  readonly body: string;
  readonly bodyPlace: Place;
}

// Word processors turn three hyphens into a dash.
const FENCE = /^(-{3,}|[—–]-?)(ya?ml)?\s*$/;
const KEY = /^(?<key>[\p{L}_][\p{L}\p{N}_.-]*)[ \t]*[:：](?<rest>.*)$/su;
const COMMENT_OR_BLANK = /^\s*(#|$)/;

/** A Markdown file's front matter and body. Nothing after a fault. */
export function readMarkdown(data: DataFile, findings: Findings<Place>): Markdown | undefined {
  const { file } = data;
  const lines = data.text.split("\n");
  const bodyFrom = (start: number) => {
    const first = lines.findIndex((line, at) => at >= start && line.trim() !== "");
    const body = tidyText(lines.slice(start).join("\n"));
    return { body, bodyPlace: { file, line: first === -1 ? Math.max(start, 1) : first + 1 } };
  };

  const opening = findOpening(lines);
  const fence = { file, line: opening + 1 };
  const opener = lines[opening]?.trim() ?? "";
  if (opener === "+++") {
    findings.fault(fence, "TOML front matter is not read. Write YAML between --- lines.");
    return undefined;
  }
  if (!FENCE.test(opener)) return bodyFrom(0);

  // A fence that is indented further is part of a block of text.
  const margin = lines[opening]?.search(/\S/) ?? 0;
  const closes = (line: string) =>
    line.search(/\S/) <= margin && (FENCE.test(line.trim()) || line.trim() === "...");
  const closing = lines.findIndex((line, at) => at > opening && closes(line));
  const inside = lines.slice(opening + 1, closing === -1 ? undefined : closing);
  if (!startsLikeFields(inside)) {
    findings.warn(fence, 'No "key: value" follows this ---, so it is read as text.');
    return bodyFrom(0);
  }
  if (closing === -1) {
    findings.fault(fence, "The front matter that starts here never ends. Close it with ---.");
    return undefined;
  }

  const mended = mend(inside, (index, message) =>
    findings.warn({ file, line: opening + 2 + index }, message),
  );
  // The blank lines in front keep the line numbers those of the file.
  const fields = readFields({ ...data, text: `${"\n".repeat(opening + 1)}${mended.join("\n")}\n` }, findings);
  return fields && { fields, ...bodyFrom(closing + 1) };
}

/** Without the blank lines around it, which editors add and remove. The first line keeps its indent. */
export function tidyText(text: string): string {
  const start = text.length - text.trimStart().length;
  return text.slice(text.lastIndexOf("\n", start) + 1).trimEnd();
}

/** The first line that is neither blank nor within a leading HTML comment, such as a licence header. */
function findOpening(lines: readonly string[]): number {
  let inComment = false;
  return lines.findIndex((line) => {
    if (!inComment && !line.trimStart().startsWith("<!--")) return line.trim() !== "";
    inComment = !line.includes("-->");
    return false;
  });
}

function startsLikeFields(lines: readonly string[]): boolean {
  const first = lines.find((line) => !COMMENT_OR_BLANK.test(line));
  return first === undefined || /^\s*["'{]|[:：]/.test(first);
}

type Warn = (index: number, message: string) => void;

/**
 * Front matter is typed by hand and most tools read it loosely, so much of it is only nearly YAML. Each
 * entry that YAML refuses is rewritten, on as many lines as it had. Valid YAML is never touched.
 */
function mend(lines: readonly string[], warn: Warn): readonly string[] {
  if (isYamlMap(lines)) return lines;
  const starts = lines.flatMap((line, at) => (KEY.test(line) ? [at] : []));
  const entries = starts.flatMap((start, n) =>
    mendEntry(lines.slice(start, starts[n + 1]), (message) => warn(start, message)),
  );
  return [...lines.slice(0, starts[0]), ...entries];
}

function mendEntry(lines: readonly string[], warn: (message: string) => void): readonly string[] {
  if (isYamlMap(lines)) return lines;
  const { key = "", rest = "" } = KEY.exec(lines[0] ?? "")?.groups ?? {};
  const below = lines.slice(1);

  const respaced = [
    `${key}: ${rest.trimStart()}`,
    ...below.map((line) =>
      line.replace(/^\s+/, (indent) => indent.replaceAll("\t", "  ").replace(/\s/g, " ")),
    ),
  ];
  if (isYamlMap(respaced)) {
    warn(`"${key}" is not spaced as YAML needs. Put a space after the colon, and indent with spaces.`);
    return respaced;
  }

  // A paragraph at the margin is the body, after a lost closing fence. That must stay a fault.
  if (below.some((line, at) => below[at - 1]?.trim() === "" && /^[^\s#]/.test(line))) return lines;

  const words = [rest.replace(/^\s*[|>][-+]?\s*$/, ""), ...below.filter((line) => !line.startsWith("#"))];
  const joined = words
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
  const text = isQuoted(joined) ? joined.slice(1, -1) : joined;
  warn(`"${key}" is not valid YAML, so it is read as plain text. Put its value in quotes.`);
  return [`${key}: ${JSON.stringify(text)}`, ...below.map(() => "")];
}

/** In quotes as a whole, like `"Say "hi" twice"` and unlike `"Yes" or "no"`. */
function isQuoted(text: string): boolean {
  const quote = text.charAt(0);
  if (text.length < 2 || !`"'`.includes(quote) || !text.endsWith(quote)) return false;
  const next = text.indexOf(quote, 1);
  return next === text.length - 1 || /[\p{L}\p{N}]/u.test(text.charAt(next + 1));
}

function isYamlMap(lines: readonly string[]): boolean {
  const { documents, errors } = parseYaml(`${lines.join("\n")}\n`);
  const [document, second] = documents;
  if (!document || second || errors.length > 0) return false;
  let sound = isEmpty(document) || isMap(document.contents);
  const anchors = new Set<string | undefined>();
  // `**Bold**` parses as an alias, and `{{ name }}` as a map whose key is a map.
  visit(document, {
    Node(key, node) {
      if (isAlias(node) ? !anchors.has(node.source) : key === "key" && !isScalar(node)) sound = false;
      anchors.add(node.anchor);
    },
  });
  return sound;
}
