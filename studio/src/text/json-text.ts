// JSON handled as text. A parse would reorder numeric keys and respell numbers, and the payload must be exact.

function* tokens(json: string): Generator<{ token: string; start: number }> {
  const next = /["{}[\],:]|[^\s"{}[\],:]+/g;
  for (let match = next.exec(json); match; match = next.exec(json)) {
    if (match[0] === '"') {
      let end = match.index + 1;
      while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
      next.lastIndex = end + 1;
    }
    yield { token: json.slice(match.index, next.lastIndex), start: match.index };
  }
}

const opens = (token: string): boolean => token === "{" || token === "[";
const closes = (token: string): boolean => token === "}" || token === "]";

/** The members of an object, or the items of an array, each as the text that it was written in. */
export function memberTexts(json: string): Map<string | number, string> {
  const members = new Map<string | number, string>();
  let depth = 0;
  let from = 0;
  let name: string | undefined;
  for (const { token, start } of tokens(json)) {
    if (depth === 1 && (token === ":" || token === "," || closes(token))) {
      const text = json.slice(from, start).trim();
      if (token === ":") name = JSON.parse(text) as string;
      else if (text !== "") members.set(name ?? members.size, text);
      from = start + 1;
    }
    if (opens(token) && depth++ === 0) from = start + 1;
    if (closes(token)) depth--;
  }
  return members;
}

export function indent(json: string): string {
  let out = "";
  let depth = 0;
  let last = "";
  for (const { token } of tokens(json)) {
    if (closes(token)) depth--;
    if (last === "," || opens(last) !== closes(token)) out += `\n${"  ".repeat(depth)}`;
    out += token === ":" ? ": " : token;
    if (opens(token)) depth++;
    last = token;
  }
  return out;
}
