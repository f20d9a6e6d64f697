import t from "tap";
import { streamTurn } from "../../src/runtime/turns/index.js";
import { assistant, call, calling, result, startApp } from "../support/turns.js";

async function longTurn(t, steps) {
  const app = await startApp(t);
  const turn = await app.open({ format: "openai-chat", model: "gpt-4o" });
  const answers = [];
  for (let n = 1; n <= steps; n++)
    answers.push(await app.step(turn, [calling(call(`c${n}`, `tool${n}`)), result(`c${n}`, "ok")]));
  return { app, turn, answers, url: `/turns/${turn.id}` };
}

t.test("lists a turn's steps by the page, and reads one", async (t) => {
  const { app, turn, answers, url } = await longTurn(t, 3);
  await app.finish(turn, [assistant("done")]);
  const first = await app.ok("GET", `${url}/steps?limit=2`);
  const second = await app.ok("GET", `${url}/steps?cursor=${first.nextCursor}`);
  t.equal(second.nextCursor, null);
  t.strictSame(
    [...first.items, ...second.items].map(({ step, calls, receipt }) => [step, calls, receipt.inputTokens]),
    answers.map(({ step, receipt }) => [step, [`tool${step}`], receipt.inputTokens]),
  );

  const whole = await app.read(turn);
  const { sections, ...step } = await app.ok("GET", `${url}/steps/2`);
  t.strictSame([step, sections], [whole.steps[1], whole.sections]);
  t.strictSame((await app.ok("GET", `${url}/steps/0`)).request, turn.request);
  t.match((await app.get(`${url}/steps/4`)).body, { status: 404, detail: /no step 4: its latest is 3/ });

  const { steps: _steps, ...rest } = whole;
  t.strictSame(await app.ok("GET", `${url}?steps=none`), { ...rest, stepCount: 3 });
});

t.test("a whole turn is read from the store only as fast as it is taken", async (t) => {
  const { app, turn, answers } = await longTurn(t, 60);
  const reads = t.capture(app.runtime.store.turns, "readSteps", app.runtime.store.turns.readSteps);
  const parts = [];
  for await (const part of await streamTurn(app.runtime, turn.id))
    parts.push({ part, reads: reads.calls.length });
  t.strictSame([parts[1].reads - parts[0].reads, parts.at(-1).reads - parts[0].reads], [1, 2]);
  t.strictSame(
    JSON.parse(parts.map(({ part }) => part).join("")).steps.map(({ request }) => request),
    answers.map(({ request }) => request),
  );
});

t.test("a step reads none of the steps before it, unless another replica made them", async (t) => {
  const { app, turn } = await longTurn(t, 5);
  const reads = t.capture(app.runtime.store.turns, "readSteps", app.runtime.store.turns.readSteps);
  await app.step(turn, [calling(call("x")), result("x", "ok")]);
  t.equal(reads.calls.length, 0);
  app.runtime.caches.forget();
  t.equal((await app.step(turn, [calling(call("y")), result("y", "ok")])).request.messages.length, 16);
  t.equal(reads.calls.length, 1);
});
