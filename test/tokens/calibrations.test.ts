import fc from "fast-check";
import t from "tap";
import { Defect } from "../../src/core/defect.js";
import { Calibrations } from "../../src/runtime/usage/calibrations.js";
import { findModel } from "../../src/tokens/models.js";

const claude = findModel("claude-sonnet-4-5");

function setUp() {
  const rows = new Map();
  const seen = { reads: 0, writes: 0, now: 0 };
  const calibrations = {
    readAll: async (app) => (seen.reads++, new Map(rows.get(app))),
    put: async (app, model, json) =>
      void (seen.writes++, rows.set(app, new Map(rows.get(app)).set(model, json))),
  };
  const replica = () => new Calibrations({ calibrations }, () => seen.now);
  const first = replica();
  /** Reports each ratio in turn, and gives the factor after each. */
  const report = async (ratios, raw = 5000) => {
    const factors = [];
    for (const ratio of ratios) {
      await first.report("app", claude, raw, Math.round(raw * ratio));
      factors.push(await first.factor("app", claude));
    }
    return factors;
  };
  return { first, replica, report, seen, calibrations };
}

const times = (count, ratio) => Array(count).fill(ratio);

t.test("converges in a few honest reports, faster up than down", async (t) => {
  t.strictSame(await setUp().report(times(4, 1.4)), [1.15, 1.32, 1.4, 1.4]);
  t.strictSame(await setUp().report(times(5, 0.85)), [1, 1, 0.92, 0.85, 0.85]);
});

t.test("stays within its bounds", async (t) => {
  t.equal((await setUp().report(times(30, 3.9))).at(-1), 2.5);
  t.equal((await setUp().report(times(30, 0.45))).at(-1), 0.72, "within the slack of 0.7");
});

t.test("an absurd report is ignored, with a warning", async (t) => {
  const { first, seen } = setUp();
  for (const billed of [0, 12, 1e9]) {
    t.match(await first.report("app", claude, 5000, billed), {
      code: "usage-ignored",
      message: /cached tokens/,
    });
  }
  t.same([await first.factor("app", claude), seen.writes], [1, 0]);
});

t.test("one wrong but plausible report does little, and is undone", async (t) => {
  t.strictSame(await setUp().report([1, 1, 3, 1, 0.5, 1]), times(6, 1));
  t.strictSame(await setUp().report([3, 1, 1, 1]), [1.15, 1.15, 1.06, 1]);
});

t.test("short prompts teach little about long ones", async (t) => {
  t.equal((await setUp().report(times(20, 3), 40)).at(-1), 1.1);
  const { report } = setUp();
  await report([1, 1]);
  t.strictSame(await report(times(6, 1.5), 300), times(6, 1));
});

t.test("is steady under noise, and stops writing once it has settled", async (t) => {
  const noisy = setUp();
  const noise = fc.sample(fc.noBias(fc.integer({ min: -30, max: 30 })), { seed: 1, numRuns: 200 });
  const factors = await noisy.report(noise.map((each) => 1.2 * (1 + each / 1000)));
  t.ok(factors.filter((factor, at) => at > 10 && factor !== factors[at - 1]).length <= 2);

  const { report, seen } = setUp();
  await report(times(100, 1.2));
  t.equal(seen.writes, 9);
});

t.test("is kept by app and model, and shared within a second", async (t) => {
  const { first, replica, report, seen } = setUp();
  const second = replica();
  await second.factor("app", claude);
  await report([1.1]);
  t.same([await second.factor("app", claude), seen.reads], [1, 2]);
  seen.now += 1000;
  t.equal(await second.factor("app", claude), 1.1);
  t.equal(await first.factor("other", claude), 1);
  t.equal(await first.factor("app", findModel("claude-haiku-4-5")), 1);
  t.equal(await first.factor("app", findModel(claude.name, { [claude.name]: { textRatio: 1.2 } })), 1);
});

t.test("learns nothing with no model", async (t) => {
  const { first, seen } = setUp();
  await first.report("app", findModel(undefined), 5000, 6000);
  t.same([await first.factor("app", findModel(undefined)), seen.reads], [1, 0]);
});

t.test("keeps a bounded number of models, and outlives a busy store", async (t) => {
  const { first, calibrations } = setUp();
  for (let at = 0; at < 200; at++) await first.report("app", findModel(`m${at}`), 500, 500);
  t.match(await first.report("app", claude, 500, 500), { code: "usage-ignored", message: /200 models/ });
  calibrations.put = () => Promise.reject(new Defect("store-unavailable", "Busy."));
  t.match(await first.report("other", claude, 500, 500), { code: "usage-ignored", message: /store/ });
});
