// What the manual shows and examples.slow.test.ts does not run, each with its reason.

/** Pages whose shell and other blocks need more than a service. Their `http` blocks still run. */
const PAGES = {
  "docs/deployment.md": "It needs Docker, a cluster or Prometheus.",
  "docs/limits.md": "It runs benchmarks.",
  "docs/performance.md": "It runs benchmarks.",
};

/** The page, and the start of a block or of one command in a shell block. */
export const EXEMPTIONS = [
  ["README.md", /^npm (start|test)/, "They install, build and run this suite."],
  ["docs/api.md", /^npm run openapi/, "test/http/openapi.test.ts checks the same document."],
  [
    "docs/api.md",
    /^(scripts\/fetch|generate=|\$generate|npx openapi)/,
    "They need other languages' generators.",
  ],
  ["docs/architecture.md", /^schemas\//, "A map of the folders."],
  ["docs/architecture.md", /^(npx|npm run test:full) /, "Tools that watch, or that the suite runs itself."],
  ["docs/catalogues.md", /^node examples\/mcp/, "test/cli/mcp-example.slow.test.ts runs it."],
  ["docs/cli.md", /^\$ mullion check/, "A folder with faults, as in test/cli/check.test.ts."],
  ["docs/gateway.md", /^(MULLION_UPSTREAM|const openai)/, "It names a provider; test/gateway runs the SDK."],
  ["docs/long-loops.md", /^\[folded: /, "A stub, whose handle is made up."],
  ["docs/providers.md", /^(const|function) /, "test/providers/sdks.ts runs these lines against mocks."],
  [
    "docs/replay.md",
    /^\$ mullion replay/,
    "A report on recorded traffic, as in test/replay/command.test.ts.",
  ],
  ["docs/replay.md", /^\{\n {2}"id": "prompt"/, "Part of an answer, as in test/replay/diff.test.ts."],
  ["docs/security.md", /^mullion keys revoke/, "The key's id is made up."],
  ["docs/storage.md", /^(mullion .*postgres:|pg_dump|pg_restore)/, "It needs a PostgreSQL server."],
  ["docs/storage.md", /^sqlite3 /, "It needs the sqlite3 shell."],
  ["docs/studio.md", /^mullion serve .*--model-url/, "It names a model's server."],
  ["docs/typescript.md", /^\{\n {2}"ambient"/, "The markers' hashes are made up."],
  ["examples/coding/README.md", /^(MULLION_|cd |npx )/, "test/examples/coding.slow.test.ts runs it."],
  ["examples/chat/README.md", /^(cd |OPENAI_API_KEY=)/, "test/examples/chat.slow.test.ts runs it."],
  ["examples/notes/README.md", /^(cd|npx) /, "test/typescript/example.test.ts runs it."],
  ["examples/support/README.md", /^python3 /, "test/cli/support-example.test.ts runs it."],
];

/** Exemptions that have matched, so that a stale one can be found. */
export const used = new Set();

export function isExempt(page, code, language?) {
  if (page in PAGES) return language !== "http";
  const exemption = EXEMPTIONS.find(([name, start]) => name === page && start.test(code));
  if (exemption) used.add(exemption);
  return exemption !== undefined;
}
