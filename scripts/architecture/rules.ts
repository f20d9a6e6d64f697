/** What the files under one folder may use. Paths are prefixes, from the repository's root. */
export interface Rule {
  readonly folder: string;
  readonly reason: string;
  /** Our own code that it may import, besides itself. */
  readonly imports: readonly string[];
  /** Our own code of which it may import only types. */
  readonly types?: readonly string[];
  /** The packages and Node modules that it may import: any, unless given. */
  readonly onlyPackages?: readonly string[];
  readonly notPackages?: RegExp;
  /** No clock, randomness, I/O or waiting. */
  readonly pure?: boolean;
}

const CORE = "src/core/";
const SCHEMAS = "schemas/";
const HTTP = /^(fastify|@fastify\/.*|undici|(node:)?(https?|http2))$/;

const part = (folder: string, ...more: string[]): Rule => ({
  folder,
  imports: [CORE, ...more],
  notPackages: HTTP,
  reason: "Definition, tokens, providers and store stand alone: the runtime hands in what they need.",
});

export const RULES: readonly Rule[] = [
  {
    folder: CORE,
    imports: [],
    onlyPackages: ["fastest-levenshtein"],
    pure: true,
    reason: "A window must come out the same when replayed, so core is pure: hand in what it needs.",
  },
  {
    folder: SCHEMAS,
    imports: [],
    onlyPackages: ["zod", "fastest-levenshtein"],
    reason: "The wire contract must not change because the code behind it does.",
  },
  part("src/definition/", SCHEMAS),
  part("src/tokens/"),
  part("src/providers/"),
  part("src/store/"),
  {
    folder: "src/runtime/",
    imports: [CORE, SCHEMAS, "src/definition/", "src/tokens/", "src/providers/", "src/store/"],
    notPackages: HTTP,
    reason: "The runtime also runs in process, so it knows no HTTP.",
  },
  {
    folder: "routes/",
    imports: [SCHEMAS, "src/runtime/"],
    reason: "A route only translates: put the rule in the runtime.",
  },
  {
    folder: "src/client/",
    imports: ["src/core/defect.js", "src/core/json.js"],
    types: [SCHEMAS],
    reason: "The client speaks only the public API.",
  },
  {
    folder: "src/cli/",
    imports: [
      SCHEMAS,
      ...["defect", "json", "limits"].map((name) => `${CORE}${name}.js`),
      ...["client/", "config", "definition/", "index.js", "runtime/", "server.js", "store/"].map(
        (name) => `src/${name}`,
      ),
    ],
    reason: "The command fits and counts nothing itself: ask the runtime.",
  },
  {
    folder: "studio/src/",
    imports: [],
    types: [SCHEMAS],
    reason: "Studio speaks only the public API, and fits nothing itself.",
  },
];
