import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import t from "tap";
import { indexJob } from "../../src/runtime/recall/index-old.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { openStore } from "../../src/store/index.js";
import { newFile } from "../store/fixtures.js";
import { startService } from "../support/service.js";
import { user } from "../support/turns.js";
import { filler, recalled, startRecall } from "./fixture.js";
import { onAnyStore } from "./stores.js";

t.test("the index follows every change on SQLite", async (t) => void (await onAnyStore(t, newFile())));

t.test("erasure leaves no word and no name in the file", async (t) => {
  const db = newFile();
  const app = await startRecall(t, {}, { db });
  const traces = () => {
    const bytes = readdirSync(dirname(db)).map((name) => readFileSync(join(dirname(db), name), "latin1"));
    return bytes.join().match(/xylophon|zebedee/gi)?.length ?? 0;
  };
  await app.say("s", [user("Xylophones!")], "zebedee");
  t.same(recalled(await app.begin("xylophone", { subject: "zebedee" })), ["s 1"]);
  t.ok(traces() > 0);
  await app.ok("DELETE", "/apps/default/subjects/zebedee");
  t.equal(traces(), 0);
});

t.test("a turn does not record what was erased while it was being made", async (t) => {
  const app = await startRecall(t);
  await app.say("s", [user("My secret is kiwi.")]);
  const { turns, subjects } = app.runtime.store;
  const { open } = turns;
  turns.open = async (write) => {
    turns.open = open;
    await subjects.erase("default", "ada");
    return open(write);
  };
  t.same(recalled(await app.begin("kiwi")), []);
});

t.test("an index that is larger than the cache is still read only once", async (t) => {
  const runtime = startRuntime({ store: await openStore(), cacheBytes: 100_000 });
  t.teardown(() => runtime.store.close());
  const app = await startRecall(t, {}, { runtime });
  await app.say("s", [user("kiwi"), ...filler(1000)]);
  await app.search("kiwi");
  const reads = t.capture(runtime.store.search, "readBlocks", runtime.store.search.readBlocks);
  await app.search("kiwi");
  t.same((await reads()[0].returned).blocks, []);
});

t.test("expiry takes a session out of the index", async (t) => {
  const app = await startRecall(t);
  await app.say("old", [user("kiwi one")]);
  const before = app.runtime.now();
  await app.say("new", [user("kiwi two")]);
  t.equal((await app.search("kiwi")).length, 2);
  while (await app.runtime.store.expire({ before, now: before }));
  t.match(await app.search("kiwi"), { length: 1, 0: { session: "new" } });
});

t.test("an earlier release's messages are indexed by a job, beside newer ones, and only once", async (t) => {
  const db = newFile();
  writeFileSync(db, gunzipSync(readFileSync(new URL("../releases/format-2.db.gz", import.meta.url))));
  const { runtime, get, post } = await startService(t, { db });
  const { subject, lastSeq } = (await get("/apps/default/sessions/s")).body;
  const search = async () =>
    (await get(`/apps/default/subjects/${subject}/search?q=question&limit=1000`)).body.items;
  await post("/apps/default/sessions/s/messages", { subject, messages: [user("A new question.")] });
  t.match(await search(), { length: 1, 0: { seq: lastSeq + 1 } });

  const jobs = await runtime.store.jobs.take("index", 10, 1, 2);
  for (const job of [...jobs, ...jobs]) await indexJob.run(runtime, job, new AbortController().signal);
  const stored = (await get("/apps/default/sessions/s/messages?limit=1000")).body.items;
  const wanted = stored.filter(({ content }) => content.includes("question"));
  t.ok(wanted.length > 1);
  t.same(
    (await search()).sort((a, b) => a.seq - b.seq).map(({ seq, text, createdAt }) => [seq, text, createdAt]),
    wanted.map(({ seq, content, createdAt }) => [seq, content, createdAt]),
  );
});
