// Studio shows nothing that is not so.
import t from "tap";
import { call, calling, result, words } from "../support/turns.js";
import { isInView, textsOf } from "./browser.js";
import { searchCall } from "./mock-model.js";
import { chat, must, runTurn, withPrompt } from "./notes-app.js";
import { runBrief, testsOfNotes } from "./notes-in-browser.js";

const test = testsOfNotes(t);

const stepWith = (service, { id }, content) =>
  must(
    service.post(`/turns/${id}/steps`, {
      messages: [calling(call("c1", "search_notes")), result("c1", content)],
    }),
  );

test(
  "compares the messages, images and tool results of two turns",
  {},
  async (t, { service, page, visit, field, pane }) => {
    const run = async (days, found, fields) => {
      const history = [
        { role: "user", content: "Returns?" },
        { role: "assistant", content: `${days} days` },
      ];
      const turn = await runTurn(service, {
        format: "openai-chat",
        model: "gpt-4o",
        conversation: "messages",
        history,
        ...fields,
      });
      await stepWith(service, turn, found);
      return turn.id;
    };
    const attachments = [{ kind: "image", url: "https://example.com/cat.png" }];
    await visit("compare", { before: await run(30, "tram"), after: await run(90, "ferry", { attachments }) });
    t.same(await textsOf(pane("history 2").locator("del, ins")), ["30", "90"]);
    t.same(await textsOf(pane("loop 2").locator("del, ins")), ["tram", "ferry"]);
    t.match(await pane("attachment").textContent(), /added.*cat\.png/);
    t.equal(await field("Step after").inputValue(), "1", "it says which windows these are");

    const withBudget = async (contextTokens) =>
      (await runTurn(service, { now: "2026-03-02T09:00:00Z", budget: { contextTokens, outputTokens: 100 } }))
        .id;
    await visit("compare", { before: await withBudget(9000), after: await withBudget(5000) });
    t.same(await textsOf(page.locator(".change h3")), ["limitTokens"]);
    t.equal(await page.getByText("windows are the same").count(), 0);
  },
);

test("a session's timeline marks what a step dropped", {}, async (t, { service, page, visit }) => {
  await must(service.post("/apps/default/sessions/s/messages", { messages: chat(60) }));
  const turn = await runTurn(service, {
    session: "s",
    layout: "cache",
    budget: { contextTokens: 1600, outputTokens: 100 },
  });
  const { receipt } = await stepWith(service, turn, words(900));
  t.same([turn.receipt.history.dropped, receipt.history.dropped > 0], [0, true]);
  await visit("sessions", { session: "s" });
  t.match(await textsOf(page.locator("tbody tr")), [
    new RegExp(`${receipt.history.dropped} messages dropped.*${receipt.cache.brokenBy}`),
  ]);
  t.match(await page.locator(".plot .legend").textContent(), "History dropped 1");
});

test(
  "the reserve is in What if, and in the figures of a dropped document",
  {},
  async (t, { service, page, visit, field, pane }) => {
    const budget = { contextTokens: 4004, outputTokens: 100, reserveTokens: 1000 };
    await visit("turn", { turn: (await runTurn(service, { budget })).id, tab: "what-if" });
    await page.getByText("Nothing changes at this budget.").waitFor();
    const least = await field("Input limit").getAttribute("min");
    t.ok(least > 1000 && Number(least) < (await field("Input limit").getAttribute("max")));
    const [answer] = await Promise.all([page.waitForResponse(/replay$/), field("Input limit").fill(least)]);
    t.equal(answer.status(), 200, "no position of the slider overflows");

    const { id, receipt } = await runTurn(service, {
      budget,
      documents: [{ title: "Tram times", text: words(3000) }],
    });
    await visit("turn", { turn: id });
    t.same(await textsOf(pane("doc.0").locator("h3")), ["Tram times"]);
    const free = (3904 - 1000 - receipt.maxInputTokens).toLocaleString("en");
    t.match(
      await pane("doc.0").textContent(),
      `Of 3,904, ${receipt.maxInputTokens} are used, 1,000 are reserved for the tool loop and ${free} are free.`,
    );
  },
);

const fails = (response) => response.writeHead(500).end("down");
test(
  "a turn that a new brief left behind is marked as abandoned",
  { replies: [searchCall, fails, { content: "Yes." }] },
  async (t, studio, model) => {
    const { page, visit, field } = studio;
    await visit("run");
    await runBrief(studio, "One");
    await field("Result of search_notes").waitFor();
    await runBrief(studio, "Two");
    await page.getByRole("button", { name: "Ask the model" }).waitFor();
    await runBrief(studio, "Three");
    await page.getByText("Write another brief").waitFor();
    t.match(await textsOf(page.locator(".abandoned")), {
      length: 2,
      0: /One.*abandoned/,
      1: /Two.*abandoned/,
    });
    t.same(model.calls[2].body.messages.slice(1), [{ role: "user", content: "Three" }]);
  },
);

test("the form's format is the payload's", { replies: [] }, async (t, studio, model) => {
  const { page, visit, field, follow } = studio;
  await visit("run");
  await page.getByText("Format, model and other fields").click();
  await field("Format").selectOption("anthropic");
  t.notOk(await page.getByRole("checkbox").isChecked());
  await runBrief(studio, "Hi");
  await follow("Payload");
  await page.getByRole("region", { name: "Request for anthropic" }).waitFor();
  t.match(await textsOf(page.locator("details.note")), [/model-missing/]);
  t.same(model.calls, []);
});

let clock = 0;
test(
  "a date with no time is that whole day, in the reader's zone",
  { timezoneId: "Asia/Tokyo", now: () => clock },
  async (t, { service, page, visit, field, press }) => {
    for (const brief of ["01T23:59", "02T00:00", "02T23:59", "03T00:00"]) {
      clock = Date.parse(`2026-03-${brief}+09:00`);
      await runTurn(service, { brief });
    }
    await visit("turns");
    for (const name of ["Since", "Until"]) await field(name).fill("2026-03-02");
    await press("Find");
    await page.reload();
    t.same(await textsOf(page.locator("td.wide")), ["02T23:59", "02T00:00"]);
    t.equal(await field("Until").inputValue(), "2026-03-02");
    t.equal(await page.getByText("Asia/Tokyo").count(), 2);
  },
);

test("Run says when its version is not live, and puts a refusal in view", {}, async (t, studio) => {
  const { service, page, visit, field, press, pane } = studio;
  const { version } = await must(
    service.put("/apps/default?label=draft", withPrompt("A draft.\n".repeat(9))),
  );
  await page.setViewportSize({ width: 1366, height: 500 });
  await visit("run", { version });
  await page.getByText(`This runs version ${version.slice(0, 8)}, which is not live.`).waitFor();
  await press("Use live");
  await runBrief(studio, "Hi");
  t.match(await pane("prompt").textContent(), "Keep the user's notes");

  await field("seats").fill("0");
  await pane("user").scrollIntoViewIfNeeded();
  await page.keyboard.press("Control+Enter");
  await page.getByRole("alert").waitFor();
  t.equal(await pane("prompt").count(), 0, "the last window is gone");
  t.ok(await isInView(page.getByRole("alert")));
});

const capped = (response) =>
  response.setHeader("content-type", "application/json").end(
    JSON.stringify({
      choices: [{ finish_reason: "length", message: { role: "assistant", content: "It was" } }],
    }),
  );
test(
  "an answer that hit the cap says so, in Run and on its turn",
  { replies: [capped] },
  async (t, studio) => {
    await studio.visit("run");
    await runBrief(studio, "Hi");
    await studio.page.getByText("Write another brief").waitFor();
    t.match(await studio.page.getByRole("log").textContent(), "hit the output cap");
    await studio.follow("Open turn");
    t.match(
      await studio.page.getByRole("region", { name: "Brief and answer" }).textContent(),
      /It was.*hit the output cap/,
    );
  },
);
