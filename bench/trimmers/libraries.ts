import { type ChildProcess, execSync, fork } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { adopt } from "../servers/process.js";
import { WITH_TYPESCRIPT } from "../servers/start.js";
import type { Counting, Order, Timing } from "./host.js";

export interface Library {
  readonly name: string;
  readonly countings: readonly Counting[];
  /** Without memoised counts, one large window takes it about a minute. */
  readonly quadratic?: boolean;
  time(order: Order): Promise<Timing>;
}

const USUAL: readonly Counting[] = ["same tokenizer", "memoised, cold", "memoised, warm"];

// Named by path, so that the project's checks pass without the peers installed.
const LIBRARIES = [
  { name: "Newest-first loop", module: "./loop.ts", countings: USUAL },
  { name: "Mastra", module: "../peers/mastra.ts", countings: ["own estimate" as const, ...USUAL] },
  { name: "prompt-tsx", module: "../peers/prompt-tsx.ts", countings: USUAL },
  { name: "LangChain", module: "../peers/langchain.ts", countings: USUAL, quadratic: true },
];

const NO_TELEMETRY = {
  MASTRA_TELEMETRY_DISABLED: "1",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
};

export function startLibraries(): Promise<Library[]> {
  installPeers();
  const host = fileURLToPath(new URL("host.ts", import.meta.url));
  const options = { execArgv: WITH_TYPESCRIPT, env: { ...process.env, ...NO_TELEMETRY } };
  return Promise.all(
    LIBRARIES.map(async ({ module, ...library }) => {
      const child = adopt(fork(host, [new URL(module, import.meta.url).href], options));
      await answerOf(child, library.name);
      return {
        ...library,
        time: (order: Order) => (child.send(order), answerOf<Timing>(child, library.name)),
      };
    }),
  );
}

function answerOf<T>(child: ChildProcess, name: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error(`${name} failed. Its error is above.`));
    child.once("exit", fail).once("message", (answer) => {
      child.off("exit", fail);
      resolve(answer as T);
    });
  });
}

export function installPeers(): void {
  const folder = fileURLToPath(new URL("../", import.meta.url));
  const manifestIn = (path: string) =>
    (existsSync(`${path}package.json`) ? JSON.parse(readFileSync(`${path}package.json`, "utf8")) : {}) as {
      version?: string;
      dependencies?: Record<string, string>;
    };
  const wanted = Object.entries(manifestIn(folder).dependencies ?? {});
  if (wanted.every(([name, version]) => manifestIn(`${folder}node_modules/${name}/`).version === version))
    return;
  console.error("Installing the peers into bench/node_modules.");
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", {
    cwd: folder,
    stdio: ["ignore", 2, 2],
  });
}
