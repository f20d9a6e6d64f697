import { statSync } from "node:fs";
import type { Turn } from "../../schemas/turn.js";
import { Defect } from "../../src/core/defect.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { type Answer, finishTurn, openTurn, stepTurn } from "../../src/runtime/turns/index.js";
import { openStore } from "../../src/store/index.js";
import { PROMPT, type ScriptedTurn } from "./session.js";
import { Tally } from "./tally.js";

export interface Scenario {
  readonly script: readonly ScriptedTurn[];
  readonly contextTokens: number;
  readonly folding: boolean;
  /** A SQLite file. In memory unless given. */
  readonly db?: string;
  /** Only times the steps, so that reading their answers disturbs nothing. */
  readonly timeOnly?: boolean;
}

export interface Run {
  readonly tally: Tally;
  refused: number;
  /** Windows that have a past, and hold none of it. */
  readonly noHistory: { openings: number; steps: number };
  readonly steps: { ms: number; tokens: number }[];
  diskBytes?: number;
}

/** Plays a session through one runtime, as `openai-chat` bodies for gpt-4o in the cache layout, a turn a minute. */
export async function play({ script, contextTokens, folding, db, timeOnly }: Scenario): Promise<Run> {
  const runtime = startRuntime({ store: await openStore(db) });
  const called = script.flatMap(({ steps }) => steps.flat().flatMap(({ toolCalls = [] }) => toolCalls));
  const tools = [...new Set(called.map(({ name }) => name))];
  await runtime.versions.register("default", {
    tools: Object.fromEntries(tools.map((name) => [name, { description: `Runs ${name}.` }])),
    agents: { coder: { prompt: PROMPT, tools } },
    defaults: {
      format: "openai-chat",
      model: "gpt-4o",
      layout: "cache",
      budget: { contextTokens },
      ...(folding && { folding: {}, builtins: ["read_result"] }),
    },
  });

  const run: Run = { tally: new Tally(), refused: 0, noHistory: { openings: 0, steps: 0 }, steps: [] };
  const said = new Set<unknown>(
    script.flatMap(({ brief, steps }) => [
      brief,
      ...steps.flat().flatMap((each) => (each.role === "user" ? [each.content] : [])),
    ]),
  );
  function note(answer: Answer, kind: keyof Run["noHistory"]): void {
    const { kept, dropped } = answer.receipt.history;
    if (kept === 0 && dropped > 0) run.noHistory[kind]++;
    if (timeOnly) return;
    const { request } = answer.toData() as Turn;
    const messages = (request?.messages ?? []) as { role: string; content: string | { text: string }[] }[];
    const saidIn = ({ content }: (typeof messages)[number]): unknown[] =>
      Array.isArray(content) ? content.map(({ text }) => text) : [content];
    const users = messages
      .filter(({ role }) => role === "user")
      .flatMap(saidIn)
      .filter((text) => said.has(text));
    run.tally.add([request?.tools, ...messages], users.length);
  }

  for (const [n, { brief, steps, finish }] of script.entries()) {
    const now = new Date(Date.UTC(2026, 0, 5, 9, n)).toISOString();
    const turn = await openTurn(runtime, { agent: "coder", subject: "dev", session: "work", brief, now });
    note(turn, "openings");
    for (const messages of steps) {
      try {
        const started = process.cpuUsage();
        const step = await stepTurn(runtime, turn.id, { messages });
        await step.toBytes();
        const { user, system } = process.cpuUsage(started);
        run.steps.push({ ms: (user + system) / 1000, tokens: step.receipt.inputTokens });
        note(step, "steps");
      } catch (error) {
        if (!(error instanceof Defect) || error.defect !== "window-overflow") throw error;
        run.refused++;
      }
    }
    await finishTurn(runtime, turn.id, { messages: finish });
  }
  await runtime.store.close();
  if (db) run.diskBytes = statSync(db).size;
  return run;
}
