// Prints how much of each prompt repeats the last one's start: npm run bench:cache [-- DATA_DIR]
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { measureReuse, type Scenario } from "./cache-reuse.js";

const dataDir = process.argv[2] ?? fileURLToPath(new URL("../../shared/data/", import.meta.url));
if (!existsSync(dataDir)) {
  console.error(`There is no data set at ${dataDir}. Give its folder as the argument.`);
  process.exit(1);
}

const ways: Record<string, Omit<Scenario, "limit">> = {
  "cache, stored": { layout: "cache", history: "stored" },
  "cache, held in a session": { layout: "cache", history: "held" },
  "cache, held with no session": { layout: "cache", history: "nobody" },
  "system, stored": { layout: "system", history: "stored" },
};

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const rows: Record<string, Record<string, string | number>> = {};
for (const limit of [8000, 32_000]) {
  for (const [name, way] of Object.entries(ways)) {
    const { turns, repeated, reported, filled } = await measureReuse(dataDir, { ...way, limit });
    rows[`${limit}: ${name}`] = {
      turns,
      repeated: percent(repeated),
      "by the receipts": way.history === "nobody" ? "no session" : percent(reported),
      filled: percent(filled),
    };
  }
}
console.table(rows);
console.log("A repeated start is what a provider can cache. No provider was called.");
