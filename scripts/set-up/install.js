// Installs the dependencies, unless those in place are the lock file's and suit this Node.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runNode } from "./run.js";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

/** @param {string} message @returns {never} */
function refuse(message) {
  console.error(message);
  process.exit(1);
}

function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    refuse(`Mullion needs Node 20.19 or later, and this is ${process.version}.`);
}

function matchesLock() {
  /** @type {Record<string, {version: string, optional?: boolean}>} */
  const packages = readJson("package-lock.json").packages;
  return Object.entries(packages).every(([folder, { version, optional }]) => {
    if (folder === "") return true;
    const manifest = join(folder, "package.json");
    return existsSync(join(ROOT, manifest)) ? readJson(manifest).version === version : optional;
  });
}

/** The addon is compiled for one major version of Node, and an interrupted install leaves none. */
function addonLoads() {
  const probe = 'new (require("better-sqlite3"))(":memory:")';
  return spawnSync(process.execPath, ["--eval", probe], { cwd: ROOT }).status === 0;
}

/** @param {string} reason @param {string[]} args */
function npm(reason, ...args) {
  if (lstatSync(join(ROOT, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink())
    refuse(`node_modules is a link, so it is left alone. Run "npm ${args.join(" ")}" where it points.`);
  console.error(reason);
  runNode(process.env.npm_execpath ?? refuse("Run this through npm: npm start, or npm test."), ...args);
}

checkNode();
if (!existsSync(join(ROOT, "node_modules")))
  npm("Installing. This takes a few minutes where SQLite has to be compiled.", "ci", "--include=dev");
else if (!matchesLock()) npm("Updating the dependencies.", "install", "--no-save", "--include=dev");
if (!addonLoads()) npm(`Building SQLite for Node ${process.version}.`, "rebuild", "better-sqlite3");
