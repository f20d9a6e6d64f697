import t from "tap";
import { needsChromium, openStudio, textsOf, violationsOn } from "./browser.js";
import { mockModel } from "./mock-model.js";
import { must } from "./notes-app.js";

const markup = (place) => `<img src=x onerror=alert(1)><b>${place}</b>`;
const [app, agent, session, subject] = ["app", "agent", "session", "subject"].map(markup);

const definitionWith = (prompt) => ({
  ambient: {
    scope: {
      type: "object",
      properties: {
        name: { type: "string", description: markup("hint") },
        [markup("field")]: { enum: [markup("choice")] },
      },
    },
    sections: [{ id: "identity", text: "Helping {{ scope.name }}." }],
  },
  state: { profile: { render: "{{ value }}" } },
  tools: { search: { description: markup("tool") } },
  agents: { [agent]: { prompt, skills: [markup("skill")], tools: ["search"], state: ["profile"] } },
});

/** Puts markup in every text that Studio shows. Answers each view, with the texts that it must show. */
async function fill(service) {
  const base = `/apps/${encodeURIComponent(app)}`;
  await must(service.put(base, definitionWith(markup("prompt"))));
  await must(service.put(`${base}?label=draft`, definitionWith(markup("draft"))));
  await must(
    service.post(`${base}/subjects/${encodeURIComponent(subject)}/memory`, {
      text: markup("memory"),
      pinned: true,
    }),
  );
  await must(
    service.put(`${base}/subjects/${encodeURIComponent(subject)}/state/profile`, { value: markup("state") }),
  );

  const open = async (brief) => {
    const request = {
      app,
      agent,
      session,
      subject,
      brief,
      conversation: "messages",
      scope: { name: markup("scope") },
      tags: { tag: markup("tag") },
      documents: [{ text: markup("document") }, { text: "long ".repeat(5000) }],
      budget: { contextTokens: 3000, outputTokens: 100 },
    };
    return (await must(service.post("/turns", request))).id;
  };
  const first = await open(markup("first"));
  const messages = [
    { role: "assistant", toolCalls: [{ id: "c1", name: "search", arguments: markup("arguments") }] },
    { role: "tool", toolCallId: "c1", content: markup("result"), isError: true },
  ];
  await must(service.post(`/turns/${first}/steps`, { messages }));
  await must(
    service.post(`/turns/${first}/finish`, { messages: [{ role: "assistant", content: markup("answer") }] }),
  );
  const turn = await open(markup("brief"));
  await must(
    service.post(`/turns/${turn}/feedback`, {
      name: markup("feedback"),
      value: 1,
      comment: markup("comment"),
    }),
  );

  return [
    ["run", { turn }, ["app", "agent", "hint", "field", "choice", "prompt"]],
    ["", {}, ["agent", "feedback"]],
    ["turns", {}, ["brief", "agent", "session", "subject"]],
    [
      "turn",
      { turn },
      [
        "prompt",
        "skill",
        "scope",
        "state",
        "memory",
        "document",
        "arguments",
        "result",
        "answer",
        "brief",
        "tag",
        "comment",
      ],
    ],
    ["turn", { turn, tab: "payload" }, ["tool", "brief"]],
    ["turn", { turn: first, tab: "steps" }, ["arguments", "result", "answer"]],
    ["turn", { turn, tab: "what-if", limit: "480" }, ["brief"]],
    ["turn", { turn: markup("id") }, ["id"]],
    ["edit", { turn, version: "draft" }, ["prompt", "draft"]],
    ["compare", { before: first, after: turn }, ["first", "brief"]],
    ["sessions", {}, ["session"]],
    ["sessions", { session }, ["session", "first", "brief"]],
    ["sessions", { session, tab: "messages" }, ["first", "result", "answer"]],
    ["subjects", {}, ["subject"]],
    ["subjects", { subject }, ["subject", "memory", "state"]],
    ["releases", { version: "draft" }, ["hint", "agent"]],
  ];
}

const injected = (page) => page.locator("b, img[src=x]").count();

t.test(
  "every view keeps markup as text, fits a phone and passes axe in both themes",
  needsChromium(),
  async (t) => {
    const { service, page, visit } = await openStudio(t);
    for (const [view, query, places] of await fill(service)) {
      const name = `${view} ${query.tab ?? Object.keys(query)}`;
      await visit(view, { app, ...query });
      for (const place of places) await page.getByText(markup(place)).first().waitFor({ state: "attached" });
      t.equal(await injected(page), 0, `${name}: no element was made`);
      await page.emulateMedia({ colorScheme: "light" });
      t.same(await violationsOn(page), [], `${name}: axe`);
      await page.setViewportSize({ width: 375, height: 700 });
      await page.waitForFunction(() => document.documentElement.scrollWidth <= 375);
      await page.setViewportSize({ width: 1366, height: 800 });
      await page.emulateMedia({ colorScheme: "dark" });
      t.same(await violationsOn(page, ["color-contrast", "link-in-text-block"]), [], `${name}: dark colours`);
    }
  },
);

t.test("what is typed, and what the model answers, stays text", needsChromium(), async (t) => {
  const model = await mockModel(t, [{ content: markup("model") }]);
  const { service, page, visit, field, press } = await openStudio(t, {
    model: { url: model.url, name: "gpt-4o" },
  });
  await fill(service);
  await visit("run", { app });
  for (const name of ["name", "Subject", "Session", "Brief"]) await field(name).fill(markup(name));
  await press("Run");
  await page.getByText("Write another brief").waitFor();
  t.same(await textsOf(page.getByRole("log").locator("pre")), [markup("Brief"), markup("model")]);
  t.equal(await injected(page), 0);
  t.same(await violationsOn(page), []);
});

t.test("the key form passes axe, and the page refuses markup outright", needsChromium(), async (t) => {
  const { page, origin } = await openStudio(t, { adminKey: "an-admin-key-for-this-test-0123456789" });
  // A page of its own: the refusal would count as a fault on the watched one.
  const other = await page.context().newPage();
  await other.goto(`${origin}/studio`);
  await other.getByLabel("API key").waitFor();
  t.same(await violationsOn(other), []);
  await t.rejects(
    other.evaluate(() => (document.body.innerHTML = "<b>bold</b>")),
    /TrustedHTML/,
  );
});

t.test("a chosen theme outlasts a reload and overrides the system's", needsChromium(), async (t) => {
  const { page, visit, press } = await openStudio(t);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  await visit("");
  t.equal(await background(), "rgb(15, 17, 21)");
  await press("Theme: auto");
  await page.reload();
  t.equal(await background(), "rgb(246, 247, 249)");
});
