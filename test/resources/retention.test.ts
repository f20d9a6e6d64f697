import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { startRetention } from "../../src/runtime/sessions/retention.js";
import { startShop, until } from "./fixture.js";

const DAY = 86_400_000;

/** A runtime whose store answers each batch with the next of `outcomes`, and then that it is done. */
function scripted(outcomes) {
  const cutoffs = [];
  const expire = async (cutoff) => outcomes[cutoffs.push(cutoff) - 1]?.() ?? false;
  return { cutoffs, runtime: { now: () => 10 * DAY, store: { expire } } };
}

t.test("old windows go, and a newer one of their session still reads back", async (t) => {
  let now = Date.parse("2026-03-01T09:00:00Z");
  const shop = await startShop(t, { now: () => now });
  const old = await shop.turn({ session: "chat" });
  await shop.finish(old);
  now += 20 * DAY;
  const recent = `/turns/${(await shop.turn({ session: "chat" })).id}`;
  const before = await shop.get(recent);
  now += 20 * DAY;

  const retention = startRetention(shop.runtime, { maxAgeMs: 30 * DAY, onError: t.threw });
  await until(async () => (await shop.get(`/turns/${old.id}`)).status === 404);
  await retention.stop();
  t.has(await shop.get(recent), { status: 200, text: before.text });
});

t.test("takes batch after batch while more remains, then rests", async (t) => {
  const { runtime, cutoffs } = scripted([() => true, () => true]);
  const retention = startRetention(runtime, { maxAgeMs: DAY, onError: t.threw });
  await until(() => cutoffs.length >= 3);
  await sleep(20);
  await retention.stop();
  t.strictSame(
    cutoffs,
    Array.from({ length: 3 }, () => ({ now: 10 * DAY, before: 9 * DAY })),
  );
});

t.test("without an age, removes no window; a failure is reported and the next sweep runs", async (t) => {
  const { runtime, cutoffs } = scripted([() => Promise.reject(new Error("down"))]);
  const errors = [];
  const retention = startRetention(runtime, {
    intervalMs: 1,
    onError: (error) => errors.push(error.message),
  });
  await until(() => cutoffs.length >= 2);
  await retention.stop();
  t.strictSame(errors, ["down"]);
  t.equal(cutoffs[1].before, undefined);
});

t.test("stopping waits for the batch in hand and starts no other", async (t) => {
  let done = false;
  const { runtime, cutoffs } = scripted([() => sleep(20).then(() => (done = true))]);
  await startRetention(runtime, { onError: t.threw }).stop();
  t.strictSame([done, cutoffs.length], [true, 1]);
});
