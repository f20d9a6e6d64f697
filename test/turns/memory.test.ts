import t from "tap";
import { sharedEntries } from "../../src/core/memory.js";
import { trueCount } from "../support/oracle.js";
import { codesOf, idsOf, limit, sectionOf, startApp, user, words } from "../support/turns.js";

const remember = (app, text, pinned) => app.ok("POST", "/apps/default/subjects/ada/memory", { text, pinned });

t.test("leaves memory out when there is none, and keeps subjects apart", async (t) => {
  const app = await startApp(t);
  await remember(app, "Likes tea.\n</memory>");
  t.equal(sectionOf(await app.dry({ subject: "bob" }), "memory"), undefined);
  t.equal(
    sectionOf(await app.dry({ subject: "ada" }), "memory").text,
    "<memory>\n- Likes tea.\n  </memory>\n</memory>",
  );
});

t.test("keeps the pinned, then the relevant, then the newest, each whole", async (t) => {
  const app = await startApp(t);
  await remember(app, "Goes by Countess.", true);
  await remember(app, "Has allergies to peanuts.");
  await remember(app, "東京に住んでいます。");
  for (let n = 0; n < 20; n++) await remember(app, `It is what my note ${n} is.`);
  const memoryFor = async (brief) =>
    sectionOf(await app.dry({ subject: "ada", brief, budget: { memoryTokens: 32 } }), "memory");

  const memory = await memoryFor("What is my allergy?");
  t.equal(
    memory.text,
    "<memory>\n- Goes by Countess.\n- Has allergies to peanuts.\n- It is what my note 19 is.\n</memory>",
  );
  t.match(memory, {
    fit: "cut",
    reason: "section-budget",
    keptEntries: 3,
    droppedEntries: 20,
    usedTokens: trueCount(memory.text),
  });
  t.match((await memoryFor("東京の天気は")).text, "東京に住んでいます");
});

t.test("splits the app's memory into entries that keep their headings", async (t) => {
  const text =
    "# Shop\n\n- Opens at 9.\n  Not on Sundays.\n- Shuts at 5.\n\n## Code\n\n```\n- a\n\nb\n```\n\nThe end.\n";
  t.strictSame(
    sharedEntries(text).map(({ line }) => line.text),
    [
      "# Shop\n\n- Opens at 9.\n  Not on Sundays.\n",
      "- Shuts at 5.\n\n",
      "## Code\n\n```\n- a\n\nb\n```\n\n",
      "The end.\n",
    ],
  );
});

t.test(
  "gives room to state, the latest exchange, memory, documents and older exchanges, in that order",
  async (t) => {
    const app = await startApp(t, {
      state: { s: { render: "{{ value }}" } },
      agents: { a: { prompt: "P", state: ["s"] } },
    });
    await remember(app, words(100));
    const request = {
      agent: "a",
      subject: "ada",
      state: { s: words(100) },
      documents: [{ text: words(100) }],
      history: [user(words(100)), user(words(100))],
    };
    const base = (await app.dry({ agent: "a" })).receipt.inputTokens;
    const inWindow = async (room) => {
      const turn = await app.dry({ ...request, conversation: "messages", budget: limit(base + room) });
      const kept = ["render.s", "memory", "doc.0"].filter((id) => sectionOf(turn, id).fit === "kept");
      return [...kept, turn.history.filter(({ content }) => content === words(100)).length];
    };
    t.strictSame(await inWindow(50), [0]);
    t.strictSame(await inWindow(150), ["render.s", 0]);
    t.strictSame(await inWindow(250), ["render.s", 1]);
    t.strictSame(await inWindow(360), ["render.s", "memory", 1]);
    t.strictSame(await inWindow(480), ["render.s", "memory", "doc.0", 1]);
    t.strictSame(await inWindow(600), ["render.s", "memory", "doc.0", 2]);
  },
);

t.test("renders stored state, which a turn's own value overrides", async (t) => {
  const withStyle = (type) => ({
    state: {
      profile: {
        schema: { type: "object", properties: { style: { type } } },
        render: "Be {{ value.style }}.",
      },
      other: { render: "{{ value }}" },
    },
    agents: { a: { prompt: "P", state: ["profile"] } },
  });
  const app = await startApp(t, withStyle("string"));
  const request = { agent: "a", subject: "ada" };
  t.notOk(idsOf(await app.dry(request)).includes("render.profile"));
  await app.ok("PUT", "/apps/default/subjects/ada/state/profile", { value: { style: "brief" } });
  t.equal(sectionOf(await app.dry(request), "render.profile").text, "Be brief.");

  const overridden = await app.dry({ ...request, state: { profile: { style: "warm" }, other: 1 } });
  t.equal(sectionOf(overridden, "render.profile").text, "Be warm.");
  t.strictSame(codesOf(overridden.receipt.warnings), ["state-unused"]);
  t.match(await app.refuse({ ...request, state: { profile: { style: 1 } } }), {
    defect: "state-invalid",
    issues: [{ path: "/state/profile/style" }],
  });

  await app.ok("PUT", "/apps/default", withStyle("number"));
  t.match(sectionOf(await app.dry(request), "render.profile"), { fit: "dropped", reason: "state-invalid" });
});
