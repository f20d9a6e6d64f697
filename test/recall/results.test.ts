import t from "tap";
import { assistant, call, calling, result, user } from "../support/turns.js";
import { at, filler, recalled, startRecall, textOf } from "./fixture.js";

const DEFINITION = {
  tools: { account: { view: "Plan: {{ value.plan }}" }, lookup: {} },
  agents: { a: { builtins: ["search_history"] } },
};
const ACCOUNT = '{"plan":"platinum","note":"fraudster"}';

async function searchHistory(app, query, more) {
  const turn = await app.begin("Hm.", { agent: "a", session: "now", budget: { recallTokens: 0 }, ...more });
  const step = await app.step(turn, [calling(call("s", "search_history", JSON.stringify({ query })))]);
  await app.finish(turn, [assistant("Done.")]);
  return step.loop.at(-1).content;
}

t.test("finds a tool's result, below what was said", async (t) => {
  const app = await startRecall(t, DEFINITION);
  await app.say("tool", [user("Look."), calling(call("c")), result("c", "Parcel ZX81")]);
  await app.say("said", [user("I think that my parcel ZX81 came on a rainy morning.")]);
  const turn = await app.ask("parcel ZX81");
  t.same(recalled(turn), ["said 1", "tool 3"]);
  t.match(textOf(turn), 'tool "lookup": Parcel ZX81\n');
});

t.test("what a view hides is neither shown nor matched, on any path", async (t) => {
  const app = await startRecall(t, DEFINITION);
  await app.say("old", [user("Check me."), calling(call("a"), call("b", "account")), result("a", "none")]);
  await app.say("old", [result("b", ACCOUNT), assistant("All is well.")]);
  // Nothing tells which of these calls the first result answers, and the last answers none.
  const unclear = { role: "tool", content: ACCOUNT };
  await app.say("unclear", [
    user("Again."),
    calling(call("a", "account"), call("b")),
    unclear,
    unclear,
    result("z", ACCOUNT),
  ]);

  t.same(recalled(await app.ask("fraudster")), []);
  t.same(await app.search("fraudster"), []);
  t.match(await searchHistory(app, "fraudster"), /^No earlier message/);

  const shown = [
    textOf(await app.ask("platinum")),
    JSON.stringify(await app.search("platinum")),
    await searchHistory(app, "platinum"),
  ];
  for (const text of shown) t.ok(text.includes("Plan: platinum") && !text.includes("fraudster"), text);
  t.same(await app.search("platinum fraudster"), await app.search("platinum"));

  await app.ok("PUT", "/apps/default?label=open", {});
  t.match(await app.search("fraudster", "&version=open"), [{ text: ACCOUNT }]);
});

t.test(
  "search_history gives dated messages, keeps to recallFrom, and leaves no copy to be found",
  async (t) => {
    const app = await startRecall(t, DEFINITION);
    await app.say("old", at("2025-05-08T10:00:00Z", user("My locker code is 4711.")));
    t.match(await searchHistory(app, "locker"), "2025-05-08\nuser: My locker code is 4711.\n");
    t.match(await searchHistory(app, "locker", { recallFrom: "session" }), /^No earlier message/);
    await app.ok("DELETE", "/apps/default/sessions/old");
    t.same(await app.search("locker 4711"), []);
  },
);

t.test("the search route lists matches in pages", async (t) => {
  const app = await startRecall(t);
  await app.say("s", at("2025-05-08T10:00:00Z", user("我对花生酱过敏"), ...filler(30)));
  t.match(await app.search("花生"), {
    length: 1,
    0: {
      session: "s",
      seq: 1,
      role: "user",
      text: "我对花生酱过敏",
      createdAt: "2025-05-08T10:00:00.000Z",
      score: Number,
    },
  });
  const all = await app.search("filler", "&limit=100");
  const path = "/apps/default/subjects/ada/search?q=filler&limit=40";
  const first = await app.ok("GET", path);
  await app.say("later", filler(5, 100));
  const second = await app.ok("GET", `${path}&cursor=${first.nextCursor}`);
  t.same([all.length, [...first.items, ...second.items], second.nextCursor], [60, all, null]);

  t.same((await app.ok("GET", "/apps/default/subjects/nobody/search?q=filler")).items, []);
  for (const query of ["", "q=", `q=${"x".repeat(4001)}`, "q=a&timeZone=Mars", "q=a&now=soon"])
    t.equal((await app.get(`/apps/default/subjects/ada/search?${query}`)).status, 400, query.slice(0, 20));
  t.equal((await app.get("/apps/other/subjects/ada/search?q=a")).status, 404);
});
