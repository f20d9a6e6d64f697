import t from "tap";
import { needsChromium, openStudio, textsOf } from "./browser.js";
import { mockModel, searchCall } from "./mock-model.js";
import { must, register, runTurn, withPrompt } from "./notes-app.js";
import { runBrief } from "./notes-in-browser.js";

t.test("runs a turn, shows its context, and compares it with an edit", needsChromium(), async (t) => {
  const studio = await openStudio(t);
  const { service, page, visit, field, press, follow, pane } = studio;
  const { version } = await register(service);
  await visit("run");
  await runBrief(studio, "What did I note?");
  await follow("Context");

  t.same(await textsOf(page.locator(".pane h3")), [
    "tools",
    "prompt",
    "sys.rules",
    "skill.0",
    "sys.identity",
    "sys.time",
    "user",
  ]);
  t.same(await textsOf(pane("prompt").locator("pre")), ["Keep the user's notes in order."]);
  t.match(await pane("skill.0").textContent(), "Quote dates exactly as the notes give them.");
  t.match(await pane("sys.identity").textContent(), "You are helping Ada.5 / 64 tokens");

  await follow("Edit and compare");
  await field("Text of prompt").fill("Keep the user's notes in strict date order.");
  await press("Run as draft");
  t.equal((await textsOf(pane("prompt").locator("ins"))).join("").trim(), "strict date");
  t.same(await textsOf(page.locator(".change h3")), ["prompt"], "nothing else differs, the clock included");
  t.same(await textsOf(pane("prompt").locator(".delta")), ["+2"]);
  const labels = async () => (await must(service.get("/apps/default"))).labels;
  const { live, draft } = await labels();
  t.equal(live, version, "live is left alone");

  await page.reload();
  t.equal(
    await field("Text of prompt").inputValue(),
    "Keep the user's notes in strict date order.",
    "the link holds the draft",
  );

  await press("Review and promote");
  t.same(await textsOf(page.getByRole("table", { name: "Parts that change" }).locator("td")), [
    "prompt",
    "1",
    "–",
    "+2",
  ]);
  await press("Promote to live");
  await page.getByText("is live.").waitFor();
  t.equal((await labels()).live, draft);

  await page.getByRole("link", { name: version.slice(0, 8) }).click();
  await press("Roll back to this version");
  await page.getByText("is live.").waitFor();
  t.equal((await labels()).live, version);
});

t.test("warns before a promotion that would refuse recorded turns", needsChromium(), async (t) => {
  const { service, page, visit } = await openStudio(t);
  await register(service);
  await runTurn(service, { budget: { contextTokens: 600, outputTokens: 100 } });
  await runTurn(service);
  await must(service.put("/apps/default?label=draft", withPrompt("Be thorough. ".repeat(300))));
  await visit("releases", { version: "draft" });

  t.match(await textsOf(page.locator(".note.bad")), [/would refuse 1 turn /]);
  t.match(await textsOf(page.getByRole("table", { name: "Turns that differ" }).locator("tbody tr")), [
    /window-overflow/,
    /prompt/,
  ]);
  t.ok(await page.getByRole("button", { name: "Promote to live anyway" }).isEnabled());
});

t.test("shows ambient-invalid beside each field, in the form and in JSON", needsChromium(), async (t) => {
  const { service, page, visit, field, press, pane } = await openStudio(t);
  await register(service);
  await visit("run");
  await field("displayName").fill("Ada");
  await field("seats").fill("many");
  await field("Brief").fill("Hi");
  await page.keyboard.press("Control+Enter");

  const faulty = page.locator(".field:has([aria-invalid=true]):has(.fault) label");
  t.same(await textsOf(faulty), ["plan", "seats"]);
  t.match(await page.getByRole("alert").textContent(), "ambient-invalid");

  await press("JSON");
  t.same(JSON.parse(await field("Scope as JSON").inputValue()), {
    workspaceId: null,
    displayName: "Ada",
    seats: "many",
  });
  t.same(await textsOf(faulty), ["Scope as JSON"]);
  await field("Scope as JSON").fill('{"displayName": "Grace", "plan": "teams", "workspaceId": "w1"}');
  await press("Form");
  t.equal(await field("displayName").inputValue(), "Grace");
  await press("Run");
  t.match(await pane("sys.identity").textContent(), "You are helping Grace.");
});

t.test("shows the fault of a draft beside its text and stores nothing", needsChromium(), async (t) => {
  const { service, page, visit, field, press } = await openStudio(t);
  await register(service);
  await visit("edit", { turn: (await runTurn(service)).id });
  await press("sys.identity");
  await field("Text of sys.identity").fill("You are helping {{ scope.nickname }}.");
  await press("Run as draft");
  t.match(await textsOf(page.locator(".fault")), [/nickname/]);
  t.same(Object.keys((await must(service.get("/apps/default"))).labels), ["live"]);
});

t.test("talks to the model through a failure, a tool call and a second turn", needsChromium(), async (t) => {
  const busy = (response) => response.writeHead(503).end("loading");
  const model = await mockModel(t, [
    busy,
    searchCall,
    { content: "The tram tour." },
    { content: "On Friday." },
  ]);
  const studio = await openStudio(t, { model: { url: model.url, name: "gpt-4o" } });
  const { service, page, visit, field, press } = studio;
  await register(service);
  await visit("run");
  await runBrief(studio, "What did I note?");
  t.match(await page.getByRole("alert").textContent(), "answered 503");
  await press("Ask the model");

  await field("Result of search_notes").fill("Book the tram tour.");
  await press("Take a step");
  await page.getByText("Write another brief").waitFor();
  await field("Brief").fill("When?");
  await press("Run");
  await page.getByRole("log").getByText("On Friday.").waitFor();
  await page.getByText("Write another brief").waitFor();

  const said = ["What did I note?", "", "Book the tram tour.", "The tram tour.", "When?"];
  t.same(
    model.calls[3].body.messages.slice(1).map(({ content }) => content ?? ""),
    said,
  );
  const stored = await must(
    service.get(`/apps/default/sessions/${await field("Session").inputValue()}/messages`),
  );
  t.same(
    stored.items.map(({ content }) => content),
    [...said, "On Friday."],
  );
});

t.test("opens a recorded turn in Run without its session", needsChromium(), async (t) => {
  const { service, visit, field, follow } = await openStudio(t);
  await register(service);
  await visit("turn", { turn: (await runTurn(service, { session: "real", subject: "ada" })).id });
  await follow("Open in Run");
  const values = await Promise.all(
    ["displayName", "Brief", "Subject", "Session"].map((name) => field(name).inputValue()),
  );
  t.same(values, ["Ada", "What did I note?", "ada", ""]);
});
