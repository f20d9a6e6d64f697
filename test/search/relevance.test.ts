import fc from "fast-check";
import MiniSearch from "minisearch";
import t from "tap";
import { ownEntry } from "../../src/core/memory.js";
import { Relevance } from "../../src/search/relevance.js";
import { stemOf, wordsOf } from "../../src/search/terms.js";
import { startApp } from "../support/turns.js";

/** How memory was ranked when it was released. */
function released(entries, brief) {
  const index = new MiniSearch({ fields: ["text"], tokenize: wordsOf, processTerm: stemOf });
  index.addAll(entries.map(({ line }, id) => ({ id, text: line.text })));
  const found = index.search(brief, { tokenize: (text) => [...new Set(wordsOf(text))] });
  return entries.map((_, id) => found.find((each) => each.id === id)?.score ?? 0);
}

t.test("scores memory as the release did, whatever entries the index has had before", async (t) => {
  const word = fc.constantFrom(
    ..."the Tea tea teas cat café cafe runs running 花生 过敏 of 42 garden".split(" "),
  );
  const text = fc.array(word, { minLength: 1, maxLength: 9 }).map((words) => words.join(" "));
  const rounded = (scores) => Array.from(scores, (score: number) => score.toFixed(8));
  let [entries, ranking] = [[], undefined];
  for (const [added, kept, brief] of fc.sample(fc.tuple(fc.array(text), fc.nat(12), text), {
    seed: 3,
    numRuns: 60,
  })) {
    entries = [...entries.slice(-kept), ...added.map((each) => ownEntry(each, false))];
    ranking = new Relevance(entries, ranking);
    t.same(rounded(ranking.scores(brief)), rounded(released(entries, brief)));
  }
});

t.test(
  "after a write, a turn reads only what changed, and gets the window that a cold one does",
  async (t) => {
    const app = await startApp(t, {
      state: { mood: { render: "{{ value }}" } },
      agents: { a: { state: ["mood"] } },
    });
    const ada = "/apps/default/subjects/ada";
    const ids = [];
    for (let n = 0; n < 20; n++)
      ids.push((await app.ok("POST", `${ada}/memory`, { text: `Fact ${n} of tea` })).id);
    const ask = async () =>
      (await app.dry({ agent: "a", subject: "ada", brief: "tea or coffee", budget: { memoryTokens: 60 } }))
        .system;
    const { turns } = app.runtime.store;
    const { readSources } = turns;
    let read;
    turns.readSources = async (query) => (read = await readSources(query));

    const writes = [
      () => app.ok("POST", `${ada}/memory`, { text: "Likes coffee" }),
      () => app.ok("PUT", `${ada}/memory/${ids[2]}`, { text: "Coffee and tea" }),
      () => app.ok("PUT", `${ada}/state/mood`, { value: "glad" }),
      () => app.ok("DELETE", `${ada}/state/mood`),
      () => app.ok("DELETE", `${ada}/memory/${ids[2]}`),
      async () => {
        await app.ok("DELETE", `${ada}/memory/${ids[19]}`);
        while (await app.runtime.store.expire({ before: Date.now() + 1000, now: Date.now() }));
      },
    ];
    for (const write of writes) {
      const before = await ask();
      await write();
      const warm = await ask();
      t.ok(read.entries === undefined && read.changes.length <= 2);
      t.not(warm, before);
      app.runtime.caches.forget();
      t.equal(await ask(), warm);
    }
  },
);
