// Studio loses no work, and keeps no recorded text.
import { once } from "node:events";
import t from "tap";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { isInView, loseNextReply, needsChromium, textsOf } from "./browser.js";
import { searchCall } from "./mock-model.js";
import { definition, must, register, runTurn, withPrompt } from "./notes-app.js";
import { runBrief, testsOfNotes } from "./notes-in-browser.js";

const postgres = !needsPostgres().skip && !needsChromium().skip && (await startPostgres());
if (postgres) t.teardown(() => postgres.close());

const test = testsOfNotes(t);
/** For what depends on how a store orders and guards its writes. */
function onBothStores(name, options, body) {
  test(name, options, body);
  test(
    `${name}, on PostgreSQL`,
    { ...options, ...needsPostgres(), db: () => postgres.createDatabase() },
    body,
  );
}

const livePrompt = async (service) =>
  (await must(service.get("/apps/default"))).definition.agents.assistant.prompt;

onBothStores(
  "a draft from an older live is a conflict that shows what live gained",
  {},
  async (t, { service, page, visit, field, press }) => {
    await visit("edit", { turn: (await runTurn(service)).id });
    await field("Text of prompt").fill("Mine.");
    await press("Review and promote");
    await page.getByRole("region", { name: "From live to this version" }).getByText("Mine").waitFor();
    await register(service, { ...definition, workspace: { identity: "Theirs." } });

    await press("Promote to live");
    t.match(await textsOf(page.getByRole("region", { name: "What live gained" }).locator("ins")), [/Theirs/]);
    t.equal(await livePrompt(service), definition.agents.assistant.prompt);
    await visit("releases", { version: "draft" });
    await page.getByText("Conflict: live has moved").waitFor();
    await press("Promote to live anyway");
    await page.getByText("is live.").waitFor();
    t.equal(await livePrompt(service), "Mine.");
  },
);

test(
  "what is on screen is released, and is not wiped without a question",
  {},
  async (t, { service, page, visit, field, press, pane }) => {
    const { id } = await runTurn(service);
    await register(service, withPrompt("Newer."));
    await visit("edit", { turn: id });
    await field("Text of prompt").fill("Precious.");
    await press("Start from live");
    await press("Keep them");
    t.equal(await field("Text of prompt").inputValue(), "Precious.");
    await press("Start from live");
    await press("Discard my edits");
    await pane("prompt").getByText("Newer").waitFor();

    await field("Text of prompt").fill("First.");
    await press("Run as draft");
    await pane("prompt").getByText("First").waitFor();
    await field("Text of prompt").fill("Second.");
    await page.getByText("have not been run").waitFor();
    await page.setViewportSize({ width: 375, height: 700 });
    t.ok((await field("Text of prompt").boundingBox()).width > 280, "there is room to write on a phone");
    await press("Review and promote");
    await press("Promote to live");
    await page.getByText("is live.").waitFor();
    t.equal(await livePrompt(service), "Second.");
  },
);

test(
  "Promote warns where a served folder will replace the release",
  {},
  async (t, { service, page, visit }) => {
    await must(service.put("/apps/default?label=draft", withPrompt("Draft.")));
    const warnings = async () => {
      await visit("releases", { version: "draft" });
      await page.getByRole("button", { name: "Promote to live" }).waitFor();
      return page.getByText("loads the app from a folder").count();
    };
    t.equal(await warnings(), 0);
    service.runtime.versions.served.add("default");
    t.equal(await warnings(), 1);
  },
);

onBothStores(
  "a conversation outlasts leaving, a reload and lost replies",
  { replies: [searchCall, { content: "The tram." }] },
  async (t, studio, model) => {
    const { service, page, visit, field, press, follow } = studio;
    await visit("run");
    await loseNextReply(page, "**/turns");
    await runBrief(studio, "What did I note?");
    await page.getByRole("alert").waitFor();
    await press("Run");
    await field("Result of search_notes").waitFor();
    await follow("Turns");
    await follow("Run");
    await field("Result of search_notes").waitFor();
    await page.reload();

    await loseNextReply(page, "**/steps");
    await field("Result of search_notes").fill("Book the tram.");
    await press("Take a step");
    await loseNextReply(page, "**/finish");
    await press("Ask the model");
    await page.getByText("Write another brief").waitFor();
    t.equal(model.calls.length, 2);
    t.match((await must(service.get("/turns"))).items, { length: 1, 0: { steps: 1, finished: true } });
    t.match(await textsOf(page.getByRole("log").locator("pre")), {
      length: 4,
      2: "Book the tram.",
      3: "The tram.",
    });
  },
);

const asked = new EventTarget();
const hangs = (response) =>
  asked.dispatchEvent(Object.assign(new Event("call"), { closed: once(response, "close") }));
test(
  "a call to the model can be cancelled, and made again",
  { replies: [hangs, { content: "Now." }] },
  async (t, studio) => {
    await studio.visit("run");
    const [[{ closed }]] = await Promise.all([once(asked, "call"), runBrief(studio, "Hi")]);
    await studio.press("Cancel");
    await closed;
    await studio.press("Ask the model");
    await studio.page.getByText("Write another brief").waitFor();
    t.same(await textsOf(studio.page.getByRole("log").locator("pre")), ["Hi", "Now."]);
  },
);

test(
  "Back returns to the same row, and Compare stays in view",
  {},
  async (t, { service, page, visit, press }) => {
    for (let n = 1; n <= 270; n++) await runTurn(service, { brief: `Turn number ${n}.`, session: "s" });
    const rows = page.locator("tbody tr");
    async function thereAndBack(name) {
      const link = page.getByRole("link", { name });
      await link.scrollIntoViewIfNeeded();
      const [{ y }, count] = [await link.boundingBox(), await rows.count()];
      await link.click();
      await page.getByRole("region", { name: "Brief and answer" }).waitFor();
      await page.goBack();
      await page.waitForFunction(
        ([element, top]) => Math.abs(element.getBoundingClientRect().y - top) < 2,
        [await link.elementHandle(), y],
      );
      t.equal(await rows.count(), count, name);
    }

    await visit("sessions", { session: "s" });
    await press("Show 100 earlier turns");
    await thereAndBack("Turn number 90.");

    await visit("turns");
    for (let shown = 50; shown < 270; shown += 50) {
      await press("Load more");
      await rows.nth(shown).waitFor();
    }
    await thereAndBack("Turn number 10.");
    for (const row of [130, 131]) await rows.nth(row).getByRole("checkbox").check();
    t.ok(await isInView(page.getByRole("link", { name: "Compare", exact: true })));
  },
);

test(
  "nothing of an erased subject stays in the browser",
  {},
  async (t, { service, page, visit, field, press, follow, pane }) => {
    const scope = { displayName: "Quokka", plan: "solo", workspaceId: null };
    await visit("turn", {
      turn: (await runTurn(service, { subject: "who", scope, brief: "Quokka asks" })).id,
    });
    await follow("Open in Run");
    await field("Brief").fill("Quokka asks again");
    const kept = () =>
      page.evaluate(() =>
        JSON.stringify([sessionStorage, localStorage, history.state, location.href, document.title]),
      );
    t.notMatch(await kept(), "Quokka");
    await press("Run");
    await pane("prompt").waitFor();
    await must(service.delete("/apps/default/subjects/who"));
    await page.reload();
    t.same([await field("displayName").inputValue(), await field("Brief").inputValue()], ["", ""]);
    t.notMatch(await kept(), "Quokka");
  },
);
