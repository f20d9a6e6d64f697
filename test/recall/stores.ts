import { copyStore } from "../../src/store/copy.js";
import { openDatabase } from "../../src/store/open-database.js";
import { rowsOf } from "../../src/store/sql/database.js";
import { newFile } from "../store/fixtures.js";
import { assistant, user } from "../support/turns.js";
import { filler, recalled, startRecall, textOf } from "./fixture.js";
import { EMBEDDINGS, mockEmbeddings, startMeaning } from "./meaning.js";

/** What must hold on every database. `one` and `other` are two replicas. It answers a ranking, to compare. */
export async function onAnyStore(t, db) {
  const [one, other] = [await startRecall(t, {}, { db }), await startRecall(t, {}, { db })];
  const found = async (q) => (await other.search(q)).map(({ session, seq }) => `${session} ${seq}`).sort();

  await one.say("a", [user("I keep bees \0 \ud800."), assistant("How many hives?")]);
  t.same(await found("bees"), ["a 1"]);
  const before = await other.search("bees");
  await one.say("theirs", Array(50).fill(user("bees bees")), "bo");
  t.same(await other.search("bees"), before, "another subject's text moves no score");

  const without = await one.open({ subject: "ada", brief: "bees?" });
  const turn = await one.begin("My bees swarmed.", { session: "b" });
  await one.finish(turn, [assistant("Catch the queen.")]);
  await one.say("c", [{ ...user("Old bees, imported late."), createdAt: "2001-01-01T00:00:00Z" }]);
  t.same(await found("bees"), ["a 1", "b 1", "c 1"], "a replica sees what another has added");

  const again = await other.replay(turn);
  t.same([again.diff.changed, again.receipt.recall], [false, turn.receipt.recall]);
  t.same(recalled(await other.replay(without, { budget: { recallTokens: 500 } })), ["a 1", "a 2"]);

  await one.ok("POST", "/apps/default/sessions/a/forks", { session: "fork" });
  t.equal(
    textOf(await other.ask("hives")).match(/How many hives/g).length,
    1,
    "a fork's copy is quoted once",
  );
  await one.ok("DELETE", "/apps/default/sessions/a");
  t.same(await found("hives"), ["fork 2"]);
  t.match((await other.read(turn)).system, "How many hives?");

  await one.say("e", [
    user("Plant figs."),
    assistant("Done."),
    user("Plant plums."),
    assistant("Plums it is."),
  ]);
  const beforeTheEdit = await one.begin("plums");
  const edit = await one.begin("Not plums: pears.", { session: "e", afterSeq: 2, memoryWindow: 0 });
  t.same(recalled(edit), [], "an edit does not recall what it replaces");
  await one.finish(edit, []);
  t.match(await other.search("plums"), { length: 1, 0: { seq: 3, text: "Not plums: pears." } });
  t.equal((await other.replay(beforeTheEdit)).system, beforeTheEdit.system);

  // More blocks than one read gives, in one addition and in many.
  const wide = (n) => user(Array.from({ length: 2500 }, (_, k) => `w${n}x${k}`).join(" "));
  await one.say(
    "wide",
    Array.from({ length: 8 }, (_, n) => wide(n)),
  );
  for (let n = 0; n < 260; n++) await one.say(`small ${n % 3}`, filler(1, n));
  t.same(await found("w0x0 w7x2499 q0 a259"), ["small 0 1", "small 1 174", "wide 1", "wide 8"]);
  const ranking = (await other.ask("filler q7 bees queen")).receipt.recall;
  other.runtime.caches.forget();
  t.same((await other.ask("filler q7 bees queen")).receipt.recall, ranking, "warm or cold");

  await one.ok("DELETE", "/apps/default/subjects/ada");
  t.same(await found("bees"), []);
  await one.say("a", [user("No more bees.")]);
  t.same(await found("bees filler"), ["a 1"]);
  return ranking;
}

export async function vectorsOnAnyStore(t, db) {
  const mock = await mockEmbeddings(t);
  const [one, other] = [await startMeaning(t, mock, {}, db), await startMeaning(t, mock, {}, db)];
  await one.say("car", [user("My car is blue.")]);
  await one.say("many", filler(350));
  await one.append("alone", [user("No subject.")]);
  await one.ok("POST", "/apps/default/subjects/ada/memory", { text: "Has a dog." });
  await Promise.all([one.embedAll(), other.embedAll()]);
  await one.embedAll();
  t.same([mock.texts().length, new Set(mock.texts()).size], [703, 703], "each text once");
  t.ok(mock.calls.length < 30, "in batches");
  t.same(recalled(await other.ask("vehicle")), ["car 1"]);

  const copy = newFile();
  await copyStore(db, copy);
  t.same(recalled(await (await startMeaning(t, mock, {}, copy)).ask("vehicle")), ["car 1"], "in a copy");

  await one.say("dog", [user("My dog is old.")]);
  await one.embedAll();
  await one.ok("PUT", "/apps/default", { defaults: { embeddings: { ...EMBEDDINGS, model: "other" } } });
  t.same(recalled(await one.ask("the weather")), [], "another model's vectors are not used");
  await one.embedAll();
  t.same(recalled(await one.ask("vehicle")), ["car 1"]);

  await one.ok("DELETE", "/apps/default/subjects/ada");
  await one.ok("DELETE", "/apps/default/sessions/alone");
  const database = await openDatabase(db);
  for (const table of ["vectors", "vector_leases", "search_blocks", "search_scopes"] as const)
    t.same(await rowsOf(database, (from) => from.selectFrom(table).selectAll()), [], table);
  await database.close();
  t.same([...one.errors, ...other.errors], []);
}
