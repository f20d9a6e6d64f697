import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { circlesIn } from "../../scripts/architecture/circles.js";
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

t.test("keeps a turn to its five steps", async (t) => {
  const running = 'import { fit } from "../../window/fit.js"';
  t.same(faults("src/runtime/turns/run-turn.ts", running), []);
  t.same(faults("src/runtime/replay/a.ts", running), [
    "runs src/window/fit.js outside src/runtime/turns/run-turn.ts",
  ]);
  t.same(faults("src/window/fit.ts", "async function f() {}"), ["waits"]);
  t.same(faults("src/window/prepare/a.ts", 'import "../../store/index.js"'), ["imports src/store/index.js"]);
  t.same(faults("src/shed/a.ts", ""), ["is in no room"]);
});

t.test("finds a circle of imports, even of types", async (t) => {
  const files = new Map([
    ["a.ts", 'import "./x/b.js"; import "./x/c.js"'],
    ["x/b.ts", 'export * from "./c.js"'],
    ["x/c.ts", ""],
  ]);
  t.same(circlesIn(files), []);
  t.same(circlesIn(files.set("x/c.ts", 'import type { A } from "../a.js"')), [
    "a.ts -> x/b.ts -> x/c.ts -> a.ts",
  ]);
});

t.test("allows what the rules allow", async (t) => {
  t.same(faults("src/core/a.ts", "const d: Date = new Date(Math.max(Date.parse(s), job.process))"), []);
  t.same(faults("src/runtime/a.ts", 'import "../store/index.js"; Date.now()'), []);
  t.same(faults("studio/src/a.tsx", 'import type { Turn } from "../../schemas/turn.js"'), []);
});

t.test("the check fails with the place and the reason", async (t) => {
  const cwd = scratchFolder(t);
  for (const folder of ["schemas", "routes", "src/core", "studio/src"])
    mkdirSync(join(cwd, folder, "inner"), { recursive: true });
  writeFileSync(join(cwd, "src/core/inner/a.ts"), "\nDate.now();");
  const args = ["--import", import.meta.resolve("tsx"), inRepository("scripts/architecture/check.ts")];
  t.match(await attempt(process.execPath, args, { cwd }), {
    code: 1,
    stderr: /^src\/core\/inner\/a.ts:2: reads the clock\. A window must come out the same/,
  });
});
