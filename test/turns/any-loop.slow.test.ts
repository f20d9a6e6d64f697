import assert from "node:assert/strict";
import fc from "fast-check";
import t from "tap";
import { MODELS } from "../providers/samples.js";
import { faultsIn } from "../support/provider-rules.js";
import { assistant, call, calling, limit, result, startApp, user, words } from "../support/turns.js";

const size = fc.constantFrom(1, 30, 300, 3000);
const anyRound = fc.record({
  calls: fc.array(fc.tuple(size, size, fc.boolean()), { minLength: 1, maxLength: 3 }),
  says: size,
  userSays: fc.option(size, { freq: 2 }),
});
const runs = fc.record({
  format: fc.constantFrom(...Object.keys(MODELS)),
  layout: fc.constantFrom("system", "cache"),
  folding: fc.constantFrom(undefined, {}, { keepCalls: 1, afterTokens: 100 }),
  builtins: fc.constantFrom(undefined, ["read_result"]),
  tokens: fc.constantFrom(2200, 5000),
  turns: fc.array(fc.array(anyRound, { maxLength: 7, size: "max" }), { minLength: 1, maxLength: 3 }),
});

t.test(
  "every window of any loop fits, is valid, counts as its body does, and is the same when cold",
  async (t) => {
    const [warm, cold] = [await startApp(t), await startApp(t)];
    let sessions = 0;
    const property = fc.asyncProperty(runs, async ({ turns, tokens, ...settings }) => {
      const { format } = settings;
      const model = MODELS[format].name ?? MODELS[format];
      const request = {
        ...settings,
        model,
        session: `s${sessions++}`,
        tools: [{ name: "write" }],
        budget: limit(tokens),
      };
      const both = async (send) => {
        cold.runtime.caches.forget();
        const [a, b] = [await send(warm, 0), await send(cold, 1)];
        assert.deepEqual([a.request, a.receipt], [b.request, b.receipt]);
        if (!a.receipt) return [a, b];
        assert.ok(a.receipt.maxInputTokens <= tokens);
        assert.deepEqual(faultsIn(format, a.request, model), []);
        assert.equal(
          (await warm.ok("POST", "/tokens", { format, model, request: a.request })).inputTokens,
          a.receipt.inputTokens,
        );
        return [a, b];
      };
      for (const rounds of turns) {
        const opened = await both((app) => app.open(request));
        for (const { calls, says, userSays } of rounds) {
          const messages = [
            {
              ...calling(
                ...calls.map(([args], n) => call(`c${n}`, "write", JSON.stringify({ text: words(args) }))),
              ),
              content: words(says),
            },
            ...calls.flatMap(([, text, answered], n) => (answered ? [result(`c${n}`, words(text))] : [])),
            ...(userSays ? [user(words(userSays))] : []),
          ];
          await both((app, n) => app.step(opened[n], messages));
        }
        await both((app, n) => app.finish(opened[n], [assistant("done")]));
      }
    });
    await t.resolves(fc.assert(property, { seed: 14, numRuns: 40 }));
  },
);
