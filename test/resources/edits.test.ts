import t from "tap";
import { startRuntime } from "../../src/runtime/runtime.js";
import { startService } from "../support/service.js";
import { assistant, call, calling, chat, limit, result, startApp, user } from "../support/turns.js";

const SESSION = "/apps/default/sessions/s";
const contents = (messages) => messages.map(({ content }) => content);

/** A session of three exchanges, each the finish of a turn. */
async function startChat(t) {
  const app = await startApp(t, { defaults: { conversation: "messages" } });
  const open = (brief, more) => app.open({ session: "s", subject: "ada", brief, ...more });
  const say = async (brief, more) => {
    const turn = await open(brief, more);
    await app.finish(turn, [assistant(`${brief}!`)]);
    return turn;
  };
  const turns = [await say("one"), await say("two"), await say("three")];
  return { ...app, open, say, turns, texts: async () => contents(await app.stored("s")) };
}

t.test("an edit sees the session through afterSeq, and only its finish replaces the rest", async (t) => {
  const app = await startChat(t);
  const before = await app.texts();
  const edit = await app.open("2", { afterSeq: 2 });
  t.strictSame(contents(edit.history), ["one", "one!"]);
  t.strictSame(contents((await app.open("four")).history), before);

  t.strictSame((await app.step(edit, [calling(call("c")), result("c", "r")])).history, edit.history);
  t.has(await app.finish(edit, [assistant("2!")]), { appended: 4, lastSeq: 6 });
  t.strictSame(await app.texts(), ["one", "one!", "2", "", "r", "2!"]);
  t.strictSame(
    contents((await app.open("three")).history),
    await app.texts(),
    "although the length is as it was",
  );

  await app.say("Anew", { afterSeq: 0 });
  t.has((await app.get(SESSION)).body, { title: "Anew", lastSeq: 2 });
});

t.test("another replica's copy of the session notices an edit", async (t) => {
  const app = await startChat(t);
  const other = await startService(t, { runtime: startRuntime({ store: app.runtime.store }) });
  const seen = async () =>
    contents((await other.post("/turns", { session: "s", subject: "ada", brief: "?" })).body.history);
  await seen();
  await app.say("3", { afterSeq: 4 });
  t.strictSame((await seen()).slice(3), ["two!", "3", "3!"]);
});

t.test("earlier turns read back, replay and go on as they were", async (t) => {
  const app = await startChat(t);
  const unfinished = await app.open("four");
  const recorded = await Promise.all(app.turns.map(app.read));
  await app.say("2", { afterSeq: 2 });
  await app.say("3");
  await app.say("II", { afterSeq: 2 });

  for (const warmth of ["warm", "cold"]) {
    t.strictSame(await Promise.all(app.turns.map(app.read)), recorded, warmth);
    t.has(
      await app.ok("POST", "/apps/default/replays", { version: "live" }),
      { total: 7, unchanged: 7 },
      warmth,
    );
    app.runtime.caches.forget();
  }
  t.strictSame(
    (await app.step(unfinished, [calling(call("c")), result("c", "r")])).history,
    unfinished.history,
  );
});

t.test("replaced messages are exported, and erased", async (t) => {
  const app = await startChat(t);
  const { items } = await app.ok("GET", `${SESSION}/messages`);
  await app.say("3", { afterSeq: 4 });
  const [session] = (await app.ok("GET", "/apps/default/subjects/ada")).sessions;
  t.strictSame(
    session.replaced,
    items.slice(4).map((item) => ({ ...item, replacedAt: session.messages[4].createdAt })),
  );

  const { id } = await app.runtime.store.sessions.read("default", "s");
  await app.ok("DELETE", "/apps/default/subjects/ada");
  t.strictSame(await app.runtime.store.sessions.listMessages(id, 0, 9, 0), []);
});

t.test("two edits that race leave one whole conversation", async (t) => {
  const app = await startChat(t);
  const edits = [await app.open("a", { afterSeq: 4 }), await app.open("b", { afterSeq: 4 })];
  const careful = await app.open("four");
  const finish = ({ id }, more) => app.post(`/turns/${id}/finish`, { messages: [assistant(id)], ...more });
  const answers = await Promise.all(edits.map((edit) => finish(edit)));
  const won = answers.findIndex(({ status }) => status === 200);
  t.has(answers[1 - won], { status: 409, body: { issues: [{ path: "/afterSeq" }] } });
  t.strictSame((await app.texts()).slice(3), ["two!", "ab"[won], edits[won].id]);
  t.equal((await finish(careful, { ifUnchanged: true })).status, 409);

  const late = await app.open("c", { afterSeq: 4 });
  await app.say("four");
  t.equal((await finish(late)).status, 409);
});

for (const layout of ["system", "cache"]) {
  t.test(`in the ${layout} layout, an edit ends a summary that reached past it, and no other`, async (t) => {
    const app = await startApp(t, { defaults: { layout, budget: limit(600) } });
    const open = (more) => app.open({ session: "s", ...more });
    const hasSummary = (turn) => JSON.stringify(turn).includes("The gist.");
    await app.append("s", chat(40));
    await app.ok("PUT", `${SESSION}/summary`, { text: "The gist.", throughSeq: 10 });
    const keeps = await open({ afterSeq: 10 });
    await app.finish(keeps, [assistant("a")]);
    t.strictSame([keeps, await open()].map(hasSummary), [true, true]);

    const ends = await open({ afterSeq: 8 });
    await open();
    t.equal((await app.get(`${SESSION}/summary`)).status, 200);
    await app.finish(ends, chat(4).slice(1));
    t.strictSame([ends, await open()].map(hasSummary), [false, false]);
    t.equal((await app.get(`${SESSION}/summary`)).status, 404);
    app.runtime.caches.forget();
    t.has(await app.ok("POST", "/apps/default/replays", { version: "live" }), { total: 5, unchanged: 5 });
  });
}

t.test("afterSeq must end an exchange of a stored session", async (t) => {
  const app = await startChat(t);
  const stored = { session: "s", subject: "ada" };
  for (const [request, advice] of [
    [{ ...stored, afterSeq: 3 }, /does not end an exchange.* give 2\./],
    [{ ...stored, afterSeq: 7 }, /ends at seq 6/],
    [{ session: "new", afterSeq: 2 }, /ends at seq 0/],
    [{ afterSeq: 0 }, /Name the session/],
    [{ ...stored, afterSeq: 0, history: [user("a")] }, /send a shorter one/],
  ]) {
    t.match(await app.refuse(request), { status: 400, detail: advice, issues: [{ path: "/afterSeq" }] });
  }
});

t.test("a step's messages keep their times, which no window shows", async (t) => {
  const app = await startChat(t);
  const createdAt = "2020-01-01T00:00:00.000Z";
  const turn = await app.open("four", { format: "messages" });
  t.notMatch(
    JSON.stringify(await app.step(turn, [{ ...calling(call("c")), createdAt }, result("c", "r")])),
    "createdAt",
  );
  app.runtime.caches.forget();
  const { finishedAt } = await app.finish(turn, [{ ...assistant("4"), createdAt }]);
  const { items } = await app.ok("GET", `${SESSION}/messages?afterSeq=6`);
  t.strictSame(
    items.map((item) => item.createdAt),
    [finishedAt, createdAt, finishedAt, createdAt],
  );
});

t.test("a session has its first brief as its title before that turn is finished", async (t) => {
  const app = await startApp(t);
  await app.open({ session: "s", brief: "Plan a trip", history: [] });
  t.match((await app.ok("GET", "/apps/default/sessions")).items, [{ title: "Plan a trip", lastSeq: 0 }]);
});
