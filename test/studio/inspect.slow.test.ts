import t from "tap";
import { createKey } from "../../src/runtime/apps/keys.js";
import { needsChromium, openStudio, textsOf } from "./browser.js";
import { chat, must, register, runTurn, toolRound, withPrompt } from "./notes-app.js";

const adminKey = "an-admin-key-for-this-test-0123456789";

t.test("says what was cut and dropped, and why", needsChromium(), async (t) => {
  const { service, visit, press, follow, pane } = await openStudio(t);
  await register(service);
  const { id } = await runTurn(service, {
    state: { profile: { style: "very ".repeat(100) } },
    documents: [{ text: "Lisbon has trams. ".repeat(500) }],
    history: chat(10),
    memoryWindow: 4,
    budget: { contextTokens: 1000, outputTokens: 100 },
  });
  await visit("turn", { turn: id });
  t.match(await pane("render.profile").textContent(), "Cut: over its own budget.");
  t.match(await pane("doc.0").textContent(), "Dropped: there was no room for it.");
  t.match(
    await pane("history").textContent(),
    "6 earlier messages dropped (1 to 6): past the memoryWindow cap",
  );

  await follow("Payload");
  await press("doc.0");
  t.ok(await pane("doc.0").isVisible(), "the summary leads to each loss, from any tab");
});

t.test(
  "draws the window in the prompt's order, with the end of the cached prefix",
  needsChromium(),
  async (t) => {
    const { service, page, visit } = await openStudio(t);
    await register(service);
    const fields = { session: "s", layout: "cache", history: chat(6) };
    await runTurn(service, fields);
    const { id, receipt } = await runTurn(service, { ...fields, history: chat(8) });
    await visit("turn", { turn: id });

    const titles = await page
      .locator(".spend-bar span")
      .evaluateAll((spans) => spans.map((span) => span.title.split(":")[0]));
    t.same(titles, [
      "tools",
      "prompt",
      "sys.rules",
      "skill.0",
      "sys.identity",
      "history",
      "sys.time",
      "user",
    ]);
    t.same(await textsOf(page.locator(".pane h3")), titles);
    const [bar, cached] = await Promise.all(
      [".spend-bar", ".spend-cached div"].map((part) => page.locator(part).boundingBox()),
    );
    t.ok(receipt.cache.reusedTokens > 0);
    t.equal(Math.round((cached.width / bar.width) * receipt.inputTokens), receipt.cache.reusedTokens);
  },
);

t.test("copies the exact payload of each step", needsChromium(), async (t) => {
  const { service, page, visit, follow, pane } = await openStudio(t);
  await register(service);
  const { id } = await runTurn(service, {
    format: "anthropic",
    model: "claude-sonnet-4-5",
    rawRequest: true,
  });
  const call = { id: "call_1", name: "search_notes", arguments: '{"id":9007199254740993,"2":"b","1":"a"}' };
  const step = await must(
    service.post(`/turns/${id}/steps`, {
      messages: [{ role: "assistant", toolCalls: [call] }, toolRound[1]],
    }),
  );
  await visit("turn", { turn: id, tab: "steps" });
  t.match((await textsOf(pane("step 1").locator("pre"))).at(-1), "Book the tram tour.");

  await follow("Open this window");
  await follow("Payload");
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const request = page.getByRole("region", { name: "Request for anthropic" });
  await request.getByRole("button", { name: "Copy as curl" }).click();
  t.match(await clipboard(), `<<'JSON'\n${step.requestJson}\nJSON\n`);
  t.match(await request.textContent(), "9007199254740993");

  await page.getByLabel("Step", { exact: true }).selectOption("0");
  await request.getByText("What did I note?").waitFor();
  t.notMatch(await request.textContent(), "9007199254740993");
});

t.test("tells the past from the tool loop in each provider's body", needsChromium(), async (t) => {
  const { service, visit, pane } = await openStudio(t);
  await register(service);
  const models = {
    "openai-chat": "gpt-4o",
    "openai-responses": "gpt-4o",
    anthropic: "claude-sonnet-4-5",
    gemini: "gemini-2.5-pro",
    bedrock: "amazon.nova-pro-v1:0",
  };
  for (const [format, model] of Object.entries(models)) {
    const { id } = await runTurn(service, { format, model, layout: "cache", history: chat(2) });
    await must(service.post(`/turns/${id}/steps`, { messages: toolRound }));
    await visit("turn", { turn: id, step: "1" });
    t.same(
      await textsOf(pane("history").locator("pre")),
      chat(2).map(({ content }) => content),
      format,
    );
    t.match(await textsOf(pane("loop").locator("pre")), [/search_notes/, /Book the tram tour/], format);
  }
});

t.test("shows what a smaller budget would lose, and records nothing", needsChromium(), async (t) => {
  const { service, page, visit, field, pane } = await openStudio(t);
  await register(service);
  const { id, receipt } = await runTurn(service, { documents: [{ text: "Lisbon has trams. ".repeat(100) }] });
  await visit("turn", { turn: id, tab: "what-if" });
  await page.getByText("Nothing changes at this budget.").waitFor();

  await field("Input limit").fill(String(receipt.maxInputTokens - 1));
  t.match(await pane("doc.0").textContent(), "Dropped: there was no room for it.");
  await field("Tokens").fill("20");
  t.match(await page.getByRole("alert").textContent(), "window-overflow");
  t.match(page.url(), "limit=20");
  t.equal((await must(service.get("/turns"))).items.length, 1);
});

t.test("finds turns by each filter and compares any two", needsChromium(), async (t) => {
  let clock = Date.parse("2026-03-01T10:00:00Z");
  const { service, page, visit, field, press, follow, pane } = await openStudio(t, { now: () => clock });
  await register(service);
  await runTurn(service, {
    brief: "First question",
    session: "s1",
    subject: "ada",
    tags: { channel: "web" },
  });
  clock += 3_600_000;
  await runTurn(service, { brief: "Second question", agent: undefined });
  await visit("turns");

  const briefs = page.locator("td.wide");
  const filters = {
    Search: "first",
    Agent: "assistant",
    Session: "s1",
    Subject: "ada",
    Tag: "channel:web",
    Until: "10:30",
    Since: "10:30",
  };
  for (const [name, value] of Object.entries(filters)) {
    const isTime = name === "Since" || name === "Until";
    if (isTime) await field(name).fill("2026-03-01");
    await field(isTime ? `${name}, time` : name).fill(value);
    await press("Find");
    t.same(await textsOf(briefs), [name === "Since" ? "Second question" : "First question"], name);
    await follow("Clear");
    await briefs.nth(1).waitFor();
  }

  await field("Compare: Second question").check();
  await field("Compare: First question").check();
  await follow("Compare");
  t.same(await textsOf(pane("user").locator("del")), ["First"]);
  t.same(await textsOf(pane("user").locator("ins")), ["Second"]);
  t.match(await pane("prompt").textContent(), "removed");
});

t.test("reaches a session and a subject by keyboard", needsChromium(), async (t) => {
  const { service, page, visit } = await openStudio(t);
  await register(service);
  await must(service.post("/apps/default/subjects/ada/memory", { text: "Lives in Porto." }));
  await must(service.put("/apps/default/subjects/ada/state/profile", { value: { style: "terse" } }));
  for (const brief of ["One", "Two"]) await runTurn(service, { brief, session: "s1", subject: "ada" });
  await visit("turns");
  async function openFirst(key, region) {
    await page.keyboard.type(`g${key}`);
    await page.getByRole("region", { name: region }).getByRole("table").waitFor();
    await page.keyboard.type("j\n");
  }

  await openFirst("s", "Latest activity first");
  await page.getByRole("img", { name: "Input tokens and cache reuse over 2 turns" }).waitFor();
  t.same(await textsOf(page.locator("td.wide")), ["One", "Two"]);
  await openFirst("u", "Subjects");
  t.match(await textsOf(page.locator("[data-kind=memory]")), [/Lives in Porto/]);
  t.match(await textsOf(page.locator("[data-kind=state]")), [/"style": "terse"/]);
});

t.test("lays out only the messages near the screen, of 2,000", needsChromium(), async (t) => {
  const { service, page, visit, press } = await openStudio(t);
  await register(service);
  await must(service.post("/apps/default/sessions/long/messages", { messages: chat(2000) }));
  const { id } = await runTurn(service, { session: "long", conversation: "messages" });
  const messages = page.locator(":is(.pane, .stored-messages) .message");
  const laidOut = () =>
    messages.evaluateAll(
      (all) => all.filter((one) => one.checkVisibility({ contentVisibilityAuto: true })).length,
    );

  await visit("turn", { turn: id });
  t.equal((await textsOf(messages)).length, 4);
  await press("Show 1,996 earlier messages");
  t.equal(await messages.count(), 2000);
  t.ok((await laidOut()) <= 200);

  await visit("sessions", { session: "long", tab: "messages" });
  t.match((await textsOf(messages)).at(-1), "Message number 2000 ");
  t.ok((await laidOut()) <= 200);
});

t.test("asks for a key, keeps it for the tab and forgets it", needsChromium(), async (t) => {
  const { service, page, visit, field, press, pane } = await openStudio(t, { adminKey });
  await register(service);
  await visit("turn", { turn: (await runTurn(service)).id });
  await field("API key").fill("wrong");
  await press("Open Studio");
  t.match(await textsOf(page.locator(".fault")), [/refused that key/]);

  await field("API key").fill(adminKey);
  await press("Open Studio");
  await pane("prompt").waitFor();
  await page.reload();
  await pane("prompt").waitFor();
  t.notMatch(
    await page.evaluate(() => location.href + JSON.stringify(localStorage) + document.cookie),
    adminKey,
  );

  await press("Forget admin key");
  await field("API key").waitFor();
  t.equal(await page.evaluate(() => sessionStorage.length), 0);
});

t.test(
  "an app's read key inspects its turns, and sees no control that it cannot use",
  needsChromium(),
  async (t) => {
    const { service, page, visit, field, press, follow, pane } = await openStudio(t, { adminKey });
    await register(service);
    await must(service.put("/apps/other", {}));
    await runTurn(service);
    const { key } = await createKey(service.runtime.store.keys, { app: "default", role: "read" }, 0);
    await visit("turns");
    await field("API key").fill(key);
    await press("Open Studio");
    await follow("What did I note?");
    await pane("prompt").waitFor();
    t.same(await field("App").locator("option").allTextContents(), ["default"]);

    const { version } = await must(service.put("/apps/default?label=draft", withPrompt("Be brief.")));
    const turn = new URL(page.url()).searchParams.get("turn");
    const forAdmins = /^Run|in Run|Edit and|promote|Promote|Roll back/;
    for (const [view, query, shows] of [
      ["turn", { turn }, "Brief and answer"],
      ["edit", { turn, version }, "Differences"],
      ["releases", { version }, "What changes"],
    ]) {
      await visit(view, query);
      await page.getByRole("region", { name: shows }).waitFor();
      t.same(await page.locator("a, button").filter({ hasText: forAdmins }).allTextContents(), [], view);
    }
    await visit("run");
    t.match(await textsOf(page.locator(".empty")), [/needs an admin key/]);
  },
);

t.test("says what to do where there is nothing to show", needsChromium(), async (t) => {
  const { service, page, visit } = await openStudio(t);
  const says = async (view, query) => {
    await visit(view, query);
    return (await textsOf(page.locator(".empty, [role=alert]"))).join();
  };
  t.match(await says(""), "mullion init");
  await register(service);
  t.match(await says(""), "No turns in the last 7 days");
  t.match(await says("turns"), "No turns yet");
  t.match(await says("sessions"), "No sessions yet");
  t.match(await says("subjects", { q: "x" }), "No subject matches");
  t.match(await says("turns", { app: "nope" }), "There is no app named “nope”");
  t.match(await says("turn", { turn: "nope" }), "not-found");
  t.match(await says("constructor"), "There is no such page");
});
