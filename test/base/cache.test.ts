import t from "tap";
import { Cache } from "../../src/base/cache.js";

function deferred() {
  let resolve!: (value: string) => void;
  const promise = new Promise<string>((settle) => (resolve = settle));
  return { read: () => promise, resolve };
}

t.test("evicts what was used least lately, and keeps nothing larger than itself", async (t) => {
  const cache = new Cache<string>({ maxBytes: 2500, bytesOf: () => 1000 });
  cache.set("a", "A");
  cache.set("b", "B");
  cache.get("a");
  cache.set("c", "C");
  cache.set("d", "D", 3000);
  t.same(
    ["a", "b", "c", "d"].map((key) => cache.get(key)),
    ["A", undefined, "C", undefined],
  );
});

t.test("shares one read, and counts freshness from its start", async (t) => {
  let now = 1000;
  const cache = new Cache<string>({ maxBytes: 1000, freshMs: 500, now: () => now });
  const slow = deferred();
  const loads = [cache.load("k", slow.read), cache.load("k", async () => "second read")];
  now = 1499;
  slow.resolve("first read");
  t.same(await Promise.all(loads), ["first read", "first read"]);
  t.equal(cache.get("k"), "first read");
  for (now of [1500, 999]) t.equal(cache.get("k"), undefined, `at ${now}`);
});

t.test("does not keep a read that a deletion overtook", async (t) => {
  const cache = new Cache<string>({ maxBytes: 1000 });
  cache.set("other", "kept");
  for (const remove of [() => cache.delete("k"), () => cache.deleteWhere((key) => key === "k")]) {
    const slow = deferred();
    const loading = cache.load("k", slow.read);
    remove();
    slow.resolve("stale");
    await loading;
    t.same([cache.get("k"), cache.get("other")], [undefined, "kept"]);
  }
  cache.deleteWhere((_, value) => value === "kept");
  t.equal(cache.bytes, 0);
});

t.test("reads again after a failure", async (t) => {
  const cache = new Cache<string>({ maxBytes: 1000 });
  await t.rejects(cache.load("k", () => Promise.reject(new Error("down"))));
  t.equal(await cache.load("k", async () => "up"), "up");
});
