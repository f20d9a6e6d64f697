import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Options for a test that needs something from outside: it skips without it, and fails under CI. */
export function needs(present, what) {
  if (present) return {};
  if (process.env.CI) throw new Error(`CI needs ${what}.`);
  return { skip: `needs ${what}` };
}

export const dataDir = fileURLToPath(new URL("../../../shared/data/", import.meta.url));

export const needsData = () => needs(existsSync(dataDir), "the data set in ../shared/data");

export const readData = (path) => JSON.parse(readFileSync(dataDir + path, "utf8"));

export const readDataLines = (path) =>
  readFileSync(dataDir + path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
