import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { RULES } from "../../scripts/architecture/rules.js";
import { violationsIn } from "../../scripts/architecture/violations.js";
import { attempt, inRepository, scratchFolder } from "../support/programs.ts";

const faults = (path, text) => violationsIn(path, text).map((line) => /:\d+: (.*?)\. [A-Z]/.exec(line)[1]);

t.test("refuses an import across rooms, however it is written", async (t) => {
  for (const [path, text, fault] of [
    ["src/core/a.ts", 'import type { X } from "../../schemas/turn.js"', "imports schemas/turn.js"],
    ["src/core/a.ts", 'import "node:fs"', "imports node:fs"],
    ["schemas/a.ts", 'export * from "../src/core/fit.js"', "imports src/core/fit.js"],
    ["src/tokens/a.ts", 'await import("./../providers/index.js")', "imports src/providers/index.js"],
    ["src/store/sql/a.ts", 'type X = import("../../tokens/a.js").X', "imports src/tokens/a.js"],
    ["src/providers/a.ts", 'import { x } from "mullion"', "imports mullion"],
    ["src/definition/a.ts", "await import(name)", "imports a computed name, which cannot be checked"],
    ["src/runtime/a.ts", 'import type { FastifyReply } from "fastify"', "imports fastify"],
    ["routes/a.ts", 'import { x } from "../src/store/index.js"', "imports src/store/index.js"],
    ["src/cli/a.ts", 'import { fit } from "../core/fit.js"', "imports src/core/fit.js"],
    ["studio/src/a.tsx", 'import { Turn } from "../../schemas/turn.js"', "imports schemas/turn.js"],
  ])
    t.same(faults(path, text), [fault], text);
});

t.test("refuses the clock, randomness and I/O in core", async (t) => {
  for (const [text, fault] of [
    ["Date.now()", "reads the clock"],
    ["new Date()", "reads the clock"],
    ["const { now } = Date", "reads the clock"],
    ["performance.now()", "uses performance"],
    ["Math.random()", "uses randomness"],
    ['Math["random"]()', "uses randomness"],
    ["globalThis.crypto.randomUUID()", "uses globalThis"],
    ["const deps = { fetch }", "uses fetch"],
    ["process.env.TZ", "uses process"],
    ["async function f() {}", "waits"],
  ])
    t.same(faults("src/core/a.ts", text), [fault], text);
});

t.test("allows what the rules allow", async (t) => {
  t.same(faults("src/core/a.ts", "const d: Date = new Date(Math.max(Date.parse(s), job.process))"), []);
  t.same(faults("src/runtime/a.ts", 'import "../store/index.js"; Date.now()'), []);
  t.same(faults("studio/src/a.tsx", 'import type { Turn } from "../../schemas/turn.js"'), []);
});

t.test("the check fails with the place and the reason", async (t) => {
  const cwd = scratchFolder(t);
  for (const { folder } of RULES) mkdirSync(join(cwd, folder, "inner"), { recursive: true });
  writeFileSync(join(cwd, "src/core/inner/a.ts"), "\nDate.now();");
  const args = ["--import", import.meta.resolve("tsx"), inRepository("scripts/architecture/check.ts")];
  t.match(await attempt(process.execPath, args, { cwd }), {
    code: 1,
    stderr: /^src\/core\/inner\/a.ts:2: reads the clock\. A window must come out the same/,
  });
});
