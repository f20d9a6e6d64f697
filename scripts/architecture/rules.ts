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

const BASE = "src/base/";
const CORE = "src/core/";
const SCHEMAS = "schemas/";
const src = (...folders: string[]): string[] => folders.map((folder) => `src/${folder}/`);
const HTTP = /^(fastify|@fastify\/.*|undici|(node:)?(https?|http2))$/;

const part = (name: string, ...more: string[]): Rule => ({
  folder: `src/${name}/`,
  imports: [BASE, CORE, ...more],
  notPackages: HTTP,
  reason: "This part stands alone: the runtime hands in what it needs.",
});

const WINDOW: Rule = {
  folder: "src/window/",
  imports: [BASE, CORE, ...src("definition", "tokens", "providers", "search")],
  types: [SCHEMAS],
  notPackages: HTTP,
  reason: "A window is made from its inputs alone: load what it needs into TurnInputs.",
};

/** The middle three of a turn's five steps, and the one file that may run them. */
export const STEPS = {
  files: ["prepare/prepare.js", "fit.js", "write/write.js"].map((name) => WINDOW.folder + name),
  runBy: "src/runtime/turns/run-turn.ts",
};

/** The first rule whose folder holds a file is that file's. */
export const RULES: readonly Rule[] = [
  {
    folder: SCHEMAS,
    imports: [],
    onlyPackages: ["zod"],
    reason: "The wire contract must not change because the code behind it does.",
  },
  { folder: BASE, imports: [], notPackages: HTTP, reason: "Base knows nothing of Mullion." },
  {
    folder: CORE,
    imports: [`${BASE}json.js`, `${BASE}nearest.js`],
    types: [`${BASE}pace.js`],
    onlyPackages: [],
    pure: true,
    reason: "A window must come out the same when replayed, so core is pure: hand in what it needs.",
  },
  part("request", SCHEMAS),
  part("definition", SCHEMAS, ...src("request")),
  part("tokens"),
  part("providers"),
  part("search"),
  part("store"),
  ...["fit.ts", "arrange.ts", "write/"].map((step) => ({
    ...WINDOW,
    folder: WINDOW.folder + step,
    imports: [WINDOW.folder, ...WINDOW.imports],
    pure: true,
    reason: "Fitting and writing are pure: do slow work in prepare.",
  })),
  WINDOW,
  {
    folder: "src/records/",
    imports: [BASE, CORE, ...src("request", "window")],
    types: [SCHEMAS, "src/store/"],
    notPackages: HTTP,
    reason: "Records turn a window into its stored form and back: the runtime reads and writes them.",
  },
  {
    folder: "src/upstream/",
    imports: [BASE, CORE],
    reason: "Upstream only carries calls: the runtime says what to send.",
  },
  {
    folder: "src/runtime/",
    imports: [
      BASE,
      CORE,
      SCHEMAS,
      ...src("request", "definition", "tokens", "providers", "search"),
      ...src("window", "records", "store", "upstream"),
    ],
    notPackages: HTTP,
    reason: "The runtime also runs in process, so it knows no HTTP.",
  },
  {
    folder: "routes/",
    imports: [
      BASE,
      SCHEMAS,
      ...["defect", "limits", "not-found"].map((name) => `${CORE}${name}.js`),
      ...src("request", "runtime"),
    ],
    reason: "A route only translates: put the rule in the runtime.",
  },
  {
    folder: "src/client/",
    imports: [`${CORE}defect.js`, `${BASE}json.js`],
    types: [SCHEMAS],
    reason: "The client speaks only the public API.",
  },
  {
    folder: "src/cli/",
    imports: [
      BASE,
      SCHEMAS,
      ...["defect", "limits"].map((name) => `${CORE}${name}.js`),
      ...["config", "index.js", "server.js"].map((name) => `src/${name}`),
      ...src("client", "request", "definition", "runtime", "store"),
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
