import { serverOf } from "../../search/catalogue-index.js";
import type { Meaning } from "../../search/meaning.js";
import { type Catalogue, offers } from "./catalogue.js";

export const FIND_TOOLS = "find_tools";

const TOOLS_FOUND = 5;
const CHARS_OF_A_DESCRIPTION = 200;

/** The answer to a search. `namesFound` reads it, in this turn and from stored history, so its lines keep their form. */
export function searchTools(catalogue: Catalogue, query: string, meaning?: Meaning): string {
  const matches = catalogue.index.search({
    text: query,
    meaning,
    most: TOOLS_FOUND,
    without: catalogue.ruledOut,
  });
  const named = offers(catalogue, query.trim()) ? [query.trim()] : [];
  const names = [...new Set([...named, ...matches.map(({ name }) => name)])].slice(0, TOOLS_FOUND);
  if (names.length === 0)
    return "No tool matches. Try other words for the action, or the name of the service.";
  const lines = names.map((name) => {
    const description = catalogue.tools.get(name)?.spec.description.slice(0, CHARS_OF_A_DESCRIPTION) ?? "";
    return `- ${JSON.stringify(name)}: ${description.replace(/\s+/g, " ").trim()}`.toWellFormed();
  });
  return ["These tools are now loaded. If none fits, search again with other words.", ...lines].join("\n");
}

export function namesFound(answer: string): string[] {
  const quoted =
    answer.slice(0, 10_000).match(/(?<=^- )"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*"/gmu) ?? [];
  return quoted.map((json) => JSON.parse(json) as string);
}

const described = new WeakMap<Catalogue["tools"], { readonly ruledOut: string; readonly text: string }>();

/** What there is to find. It depends on the catalogue and the scope alone, so it keeps the prompt cache. */
export function describeCatalogue(catalogue: Catalogue): string {
  const ruledOut = JSON.stringify([...catalogue.ruledOut]);
  const last = described.get(catalogue.tools);
  if (last?.ruledOut === ruledOut) return last.text;
  const names = [...catalogue.tools.keys()].filter((name) => offers(catalogue, name));
  const text = `Use it before you say that you cannot do something. There are ${names.length} tools, for: ${kindsOf(names)}.`;
  described.set(catalogue.tools, { ruledOut, text });
  return text;
}

// About 300 tokens.
const BYTES_OF_KINDS = 900;
const WORDS_OF_A_SERVER = 8;

/** The servers, largest first, with as many of the commonest words in their tools' names as there is room for. */
function kindsOf(names: readonly string[]): string {
  const wordsIn = (name: string): string[] =>
    name
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  const byServer = new Map<string | undefined, string[]>();
  for (const name of names) {
    const server = serverOf(name);
    (byServer.get(server) ?? byServer.set(server, []).get(server))?.push(
      ...wordsIn(name.slice(server?.length)),
    );
  }
  const servers = commonestFirst(names.flatMap((name) => serverOf(name) ?? []));
  const words = servers.map((server) => commonestFirst(byServer.get(server) ?? []));
  const withWords = (most: number): string[] =>
    servers.map((server, at) =>
      most > 0 && words[at]?.length ? `${server} (${words[at].slice(0, most).join(", ")})` : server,
    );
  let most = WORDS_OF_A_SERVER;
  while (most > 0 && Buffer.byteLength(withWords(most).join(", ")) > BYTES_OF_KINDS) most--;

  const kinds = [...withWords(most), ...commonestFirst(byServer.get(undefined) ?? [])];
  let bytes = 0;
  const shown = kinds.filter((kind) => (bytes += Buffer.byteLength(kind) + 2) <= BYTES_OF_KINDS + 2);
  return [...shown, ...(shown.length < kinds.length || shown.length === 0 ? ["and more"] : [])].join(", ");
}

function commonestFirst(words: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).map(([word]) => word);
}
