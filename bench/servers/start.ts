import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { builtIn, ROOT } from "../../scripts/compare/build.js";
import { ask } from "../workload/set-up.js";
import { APP, definition } from "../workload/turns.js";
import { type Server, startProcess } from "./process.js";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export const WITH_TYPESCRIPT = ["--import", import.meta.resolve("tsx")];

let started = 0;

/** The built `mullion serve`, told nothing but its port and its store. */
export async function startMullion(
  folder: string,
  db = join(folder, "mullion.db"),
  build: readonly string[] = builtIn(ROOT),
): Promise<Server> {
  const server = await startProcess(
    [...build, "serve", "--port", "0", "--db", db],
    join(folder, `mullion-${++started}.log`),
  );
  await ask(server, "PUT", `/apps/${APP}`, definition);
  return server;
}

/** `replies` are Mullion's own, by session. */
export function startBare(
  folder: string,
  replies: ReadonlyMap<string, object>,
  form: "object" | "bytes",
): Promise<Server> {
  const file = join(folder, "replies.json");
  writeFileSync(file, JSON.stringify([...replies]));
  return startProcess([...WITH_TYPESCRIPT, pathOf("bare.ts"), file, form], join(folder, "bare.log"));
}

export function startPlain(folder: string): Promise<Server> {
  const args = [...WITH_TYPESCRIPT, pathOf("plain.ts"), join(folder, "plain.db")];
  return startProcess(args, join(folder, "plain.log"));
}
