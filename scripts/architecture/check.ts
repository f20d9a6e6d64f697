// Fails where a file under the working directory breaks a rule in rules.ts, or is part of a circle of imports.
import { readdirSync, readFileSync } from "node:fs";
import { circlesIn } from "./circles.js";
import { violationsIn } from "./violations.js";

const paths = ["schemas/", "routes/", "src/", "studio/src/"].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
    .map((name) => folder + name.replaceAll("\\", "/")),
);
const files = new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
const faults = [
  ...[...files].flatMap(([path, text]) => violationsIn(path, text)),
  ...circlesIn(files).map(
    (circle) => `${circle}: a circle of imports. Move what they share to a file below them.`,
  ),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
