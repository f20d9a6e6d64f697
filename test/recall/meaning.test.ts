import t from "tap";
import { passagesOf } from "../../src/runtime/embeddings/passages.js";
import { newFile } from "../store/fixtures.js";
import { assistant, call, calling, codesOf, result, sectionOf, user, words } from "../support/turns.js";
import { sendJson } from "../upstream/mock-upstream.js";
import { filler, recalled } from "./fixture.js";
import { EMBEDDINGS, mockEmbeddings, startMeaning } from "./meaning.js";
import { vectorsOnAnyStore } from "./stores.js";

t.test("recall, the search route and search_history find a message by its meaning", async (t) => {
  const mock = await mockEmbeddings(t);
  const app = await startMeaning(t, mock, { agents: { a: { builtins: ["search_history"] } } });
  await app.say("old", [user("My car is blue.")]);
  await app.say("tool", [user("Look."), calling(call("c")), result("c", "A secret car")]);
  await app.say("long", [assistant(`${words(600)} puppy ${words(600)}`)]);
  t.same(recalled(await app.ask("blue")), ["old 1"], "by words, before it is embedded");
  t.same(recalled(await app.ask("the vehicle")), []);

  await app.embedAll();
  t.same(recalled(await app.ask("the vehicle")), ["old 1"]);
  t.same(recalled(await app.ask("the weather")), []);
  t.match(await app.search("dog"), { length: 1, 0: { session: "long" } });
  const turn = await app.begin("Hm.", { agent: "a" });
  const step = await app.step(turn, [calling(call("s", "search_history", '{"query":"汽车"}'))]);
  t.match(step.loop.at(-1).content, "My car is blue.");
  t.notMatch(mock.texts().join(), "secret", "no result is embedded");
});

t.test(
  "memory keeps the entry that means what the brief does, and a deleted entry loses its vector",
  async (t) => {
    const app = await startMeaning(t, await mockEmbeddings(t), {
      workspace: { memory: "- Dogs are welcome.\n- Be brief." },
    });
    const add = (text) => app.ok("POST", "/apps/default/subjects/ada/memory", { text });
    const { id } = await add("Drives a red car.");
    for (let n = 0; n < 5; n++) await add(`Has read book ${n}.`);
    await app.embedAll();
    const kept = async (brief) =>
      sectionOf(await app.ask(brief, { budget: { memoryTokens: 14 } }), "memory").text;
    t.match(await kept("Which vehicle?"), "red car");
    t.match(await kept("May I bring my puppy?"), "Dogs are welcome");

    await app.ok("DELETE", `/apps/default/subjects/ada/memory/${id}`);
    const { vectors } = app.runtime.store.search;
    const { read } = vectors;
    let rows;
    await app.embedAll();
    app.runtime.caches.forget();
    vectors.read = async (...args) => (rows ??= await read(...args));
    await app.ask("Which vehicle?", { budget: { memoryTokens: 14, recallTokens: 0 } });
    t.equal(rows.vectors.length, 5);
  },
);

t.test("tools and skills are chosen by meaning, also by find_tools and in a replay", async (t) => {
  const described = (description) => ({ description: `${description} ${words(40)}`, instructions: "Do it." });
  const skills = {
    garage: described("Books a car in."),
    kennel: described("Boards a dog."),
    sky: described("Tells of rain."),
  };
  const tools = Object.fromEntries(
    Object.entries(skills).map(([name, { description }]) => [name, { description }]),
  );
  const budget = { toolTokens: 90, skillTokens: 90 };
  const agent = { offerTools: ["*"], offerSkills: Object.keys(skills), builtins: ["find_tools"], budget };
  const app = await startMeaning(t, await mockEmbeddings(t), { tools, skills, agents: { a: agent } });
  await app.embedAll();
  const turn = await app.open({ agent: "a", brief: "我的汽车" });
  t.same([turn.receipt.catalogue.loaded, turn.receipt.skills.listed], [["garage"], ["garage"]]);
  t.equal((await app.replay(turn)).diff.changed, false);
  const step = await app.step(turn, [calling(call("f", "find_tools", '{"query":"puppy"}'))]);
  t.match(step.receipt.catalogue.loaded, ["kennel"]);
});

t.test("a replay has what its turn had, and calls no endpoint", async (t) => {
  const mock = await mockEmbeddings(t);
  const app = await startMeaning(t, mock);
  await app.say("old", [user("My car is blue.")]);
  const early = await app.begin("the vehicle");
  await app.embedAll();
  const late = await app.begin("the vehicle");
  const calls = mock.calls.length;
  app.runtime.caches.forget();
  for (const turn of [early, late]) t.same((await app.replay(turn)).receipt.recall, turn.receipt.recall);
  t.same([recalled(early), recalled(late)], [[], ["old 1"]]);
  const definition = { defaults: { embeddings: { ...EMBEDDINGS, model: "other" } } };
  t.same(codesOf((await app.replay(late, { definition })).receipt.warnings), ["embeddings-unavailable"]);
  t.equal(mock.calls.length, calls);
});

const FAULTS = {
  slow: () => true,
  down: (response) => response.destroy(),
  refusing: (response) => !sendJson(response, { error: "My car" }, 500),
  "another length": (_, rows) => void rows.forEach((row) => row.embedding.push(1)),
  "not a number": (_, rows) => void (rows[0].embedding[0] = "NaN"),
  "missing rows": (_, rows) => void rows.pop(),
};

t.test("an endpoint that fails leaves a turn to words, with a warning, and is caught up with", async (t) => {
  const mock = await mockEmbeddings(t);
  const app = await startMeaning(t, mock);
  await app.say("old", [user("My car is blue.")]);
  await app.embedAll();
  for (const [name, fault] of Object.entries(FAULTS)) {
    mock.fault = fault;
    await app.say(name, [user(`A dog, ${name}`)]);
    const turn = await app.begin("Which blue vehicle?");
    t.same([recalled(turn), codesOf(turn.receipt.warnings)], [["old 1"], ["embeddings-unavailable"]], name);
    t.same((await app.replay(turn)).receipt.warnings, turn.receipt.warnings);
    if (name !== "slow") await app.embedAll();
  }
  t.equal(app.errors.length, 5);
  t.notMatch(app.errors.map(({ message }) => message).join(), "My car");
  mock.fault = undefined;
  await app.embedAll();
  t.equal((await app.search("puppy")).length, 6);
  const unknown = await app.ask("blue", { embeddings: { upstream: "nowhere", model: "m" } });
  t.match(unknown.receipt.warnings, [{ code: "embeddings-unavailable", message: /--upstream nowhere=URL/ }]);
});

t.test("a text that the model refuses holds up no other", async (t) => {
  const mock = await mockEmbeddings(t);
  mock.fault = (response, _, texts) =>
    texts.some((text) => text.length > 300 || text.includes("poison")) && !sendJson(response, {}, 400);
  const app = await startMeaning(t, mock);
  await app.say("s", [user("My car."), user("poison"), user(`A dog. ${words(100)}`), ...filler(3)]);
  await app.embedAll();
  t.match([await app.search("vehicle"), await app.search("puppy")], [[{ seq: 1 }], [{ seq: 3 }]]);
  t.same(app.errors, []);
});

t.test("a passage is bounded in bytes, also where a text changes its script", async (t) => {
  const passages = passagesOf(`${"a ".repeat(2000)}${"漢".repeat(600)}`);
  t.ok(passages.every((passage) => Buffer.byteLength(passage) <= 900 && /^[a 漢]+$/.test(passage)));
  t.same([passages.length, passagesOf(" "), passagesOf("x".repeat(100_000)).length], [7, [], 8]);
});

t.test("outside the defaults, only what a turn has asked for is embedded", async (t) => {
  const mock = await mockEmbeddings(t);
  const app = await startMeaning(t, mock, { defaults: {} });
  await app.say("old", [user("My car is blue.")]);
  await app.say("theirs", [user("My dog is old.")], "bo");
  await app.embedAll();
  t.same(mock.texts(), []);
  await app.ask("vehicle", { embeddings: EMBEDDINGS });
  await app.embedAll();
  t.same(recalled(await app.ask("vehicle", { embeddings: EMBEDDINGS })), ["old 1"]);
  t.same(mock.texts(), ["vehicle", "My car is blue.", "vehicle"]);
});

t.test("vectors on SQLite", (t) => vectorsOnAnyStore(t, newFile()));
