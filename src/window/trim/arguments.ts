import { isObject, parseExact, stringifyExact } from "../../base/json.js";

/** A call's arguments as texts that can be shortened one by one. */
export interface ArgumentTexts {
  readonly texts: readonly string[];
  /** The arguments with each text that differs put in its place. A JSON object stays one. */
  with(texts: readonly string[]): string;
}

// Past this, the names alone are long, and the arguments are taken as one text.
const MOST_MEMBERS = 24;

export function argumentTexts(json: string): ArgumentTexts {
  const members = membersOf(json);
  if (!members) {
    const isObjectText = json.trimStart().startsWith("{");
    return {
      texts: [json],
      with: ([text = ""]) => (isObjectText ? JSON.stringify({ arguments: text }) : text),
    };
  }
  const texts = members.map(([, value]) => (typeof value === "string" ? value : stringifyExact(value)));
  return {
    texts,
    with: (changed) =>
      stringifyExact(
        Object.fromEntries(
          members.map(([key, value], n) => [key, changed[n] === texts[n] ? value : changed[n]]),
        ),
      ),
  };
}

const LONGEST_NAME = 200;

function membersOf(json: string): [string, unknown][] | undefined {
  try {
    const value = parseExact(json);
    // Too deep a value fails here, and not in the midst of trimming.
    stringifyExact(value);
    const members = isObject(value) ? Object.entries(value) : undefined;
    const isPlain =
      members && members.length <= MOST_MEMBERS && members.every(([key]) => key.length <= LONGEST_NAME);
    return isPlain ? members : undefined;
  } catch {
    return undefined;
  }
}
