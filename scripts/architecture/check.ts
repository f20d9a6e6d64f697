// Fails where a file under the working directory breaks a rule in rules.ts.
import { readdirSync, readFileSync } from "node:fs";
import { RULES } from "./rules.js";
import { violationsIn } from "./violations.js";

const files = RULES.flatMap(({ folder }) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
    .map((name) => folder + name.replaceAll("\\", "/")),
);
const violations = files.flatMap((path) => violationsIn(path, readFileSync(path, "utf8")));
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
