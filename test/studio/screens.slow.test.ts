// The screens that `mullion demo` fills.
import t from "tap";
import { generateWeek } from "../../src/cli/demo/week.js";
import { startGateway, user } from "../gateway/set-up.js";
import { serve } from "../support/command.js";
import { callsTo } from "../support/service.js";
import { call, calling, result, words } from "../support/turns.js";
import { sendJson } from "../upstream/mock-upstream.js";
import { needsChromium, openStudio, textsOf, violationsOn } from "./browser.js";
import { must, runTurn } from "./notes-app.js";
import { testsOfNotes } from "./notes-in-browser.js";

const runtime = await generateWeek(Date.now());
t.teardown(() => runtime.store.close());

const test = (name, body) =>
  t.test(name, needsChromium(), async (t) => body(t, await openStudio(t, { runtime })));

t.test("mullion demo serves a week of turns, each tagged as generated", async (t) => {
  const { url } = await serve(t, [], { command: "demo", env: { MULLION_DB: "/no/such/store.db" } });
  const usage = async (groupBy) =>
    (await must(callsTo(url).get(`/apps/demo/usage?groupBy=${groupBy}`))).items;
  t.same(
    (await usage("tag:generated")).map(({ key }) => key),
    ["mullion-demo"],
  );
  t.equal((await usage("day")).length, 7);
});

test("Overview shows the API's figures, and each leads to its turns", async (t, {
  service,
  page,
  visit,
  press,
}) => {
  const { items } = await must(service.get("/apps/demo/usage?groupBy=agent"));
  await visit("");
  await page.getByText("This is a demo.").waitFor();
  const table = page.getByRole("table", { name: "Usage by agent" });
  t.same(
    await textsOf(table.locator("td:nth-child(-n + 2)")),
    items.flatMap(({ key, turns }) => [key, String(turns)]),
  );
  for (const name of ["Cost", "Billed tokens", "Cache share", "Turns with cuts", "Mean helpful"])
    await page
      .getByRole("img", { name: `${name} by day` })
      .locator("svg")
      .waitFor();
  t.match(await page.getByRole("region", { name: "Where tokens go" }).textContent(), "Documents");
  t.ok((await textsOf(page.getByRole("region", { name: "Advice" }).locator("li"))).length > 0);
  t.same(await violationsOn(page), []);

  const { cutTurns } = items.find(({ key }) => key === "barista");
  await table.getByRole("row", { name: "barista" }).locator("a[href*='cut=true']").click();
  t.equal((await textsOf(page.getByRole("table", { name: "Turns" }).locator("tbody tr"))).length, cutTurns);
  await page.goBack();
  await press("Version");
  t.equal(
    (await textsOf(page.getByRole("table", { name: "Usage by version" }).locator("tbody tr"))).length,
    2,
  );
});

test("a turn opens on its brief and answer, and leads to its neighbours and to what it recalled", async (t, {
  service,
  page,
  visit,
  follow,
  pane,
}) => {
  const { items } = await must(service.get("/turns?app=demo&agent=support&feedback=helpful&limit=1"));
  const turn = await must(service.get(`/turns/${items[0].id}`));
  await visit("turn", { turn: turn.id });
  const exchange = page.getByRole("region", { name: "Brief and answer" });
  t.same(await textsOf(exchange.locator("pre")), [turn.brief, turn.finish.messages.at(-1).content]);
  t.match(await exchange.textContent(), /Cost\$0\.\d+.*Feedback: helpful/);
  t.match(await pane("tools").textContent(), "of 4 offered tools");

  await follow("Previous turn");
  await exchange.filter({ hasNotText: turn.brief }).waitFor();
  await follow("Next turn");
  await exchange.filter({ hasText: turn.brief }).waitFor();

  const quoted = await pane("recall").textContent();
  await pane("recall").getByRole("link").first().click();
  t.match(quoted, (await textsOf(page.locator(".message[aria-current=true] pre")))[0]);
});

test("sessions and subjects are found by part of a title or a name, and a turn by its id", async (t, {
  service,
  page,
  visit,
  field,
}) => {
  async function search(view, text) {
    await visit(view);
    await field("Search").fill(text);
    await page.keyboard.press("Enter");
    await page.reload();
    return textsOf(page.locator("td.wide, [aria-label='Brief and answer'] pre"));
  }
  t.same(await search("sessions", "AUDIT THE"), Array(3).fill("Audit the latest orders."));
  t.same(await search("subjects", "mer c"), ["Customer C"]);
  const [{ id, preview }] = (await must(service.get("/turns?limit=1"))).items;
  t.equal((await search("turns", id))[0], preview);
});

testsOfNotes(t)(
  "a turn of 369 steps opens without their windows, and a folded result opens whole",
  {},
  async (t, { service, page, visit, field, pane }) => {
    const budget = { contextTokens: 8000, outputTokens: 100 };
    const { id } = await runTurn(service, {
      folding: {},
      builtins: ["read_result"],
      layout: "cache",
      budget,
    });
    for (let step = 1; step <= 369; step++) {
      const messages = [
        calling(call(`c${step}`, "search_notes")),
        result(`c${step}`, `Found ${step}: ${words(150)}`),
      ];
      await service.app.inject({ method: "POST", url: `/turns/${id}/steps`, payload: { messages } });
    }
    const asked = [];
    page.on(
      "request",
      (request) => request.url().includes(`/turns/${id}`) && asked.push(request.url().split(id)[1]),
    );
    await visit("turn", { turn: id });
    await page.getByRole("img", { name: "Input tokens over 369 steps" }).locator("svg").waitFor();
    t.match(await page.locator(".plot .legend").textContent(), /Folds \d+/);
    t.same(asked, ["?steps=none", "/steps?limit=1000"]);

    await field("Step").selectOption("60");
    await pane("loop")
      .getByRole("button", { name: /earlier messages/ })
      .click();
    await pane("loop").getByRole("button", { name: "Open the whole text" }).first().click();
    t.same(await textsOf(pane("loop").locator(".note pre")), [`Found 1: ${words(150)}`]);
  },
);

t.test("a turn says how its call through the gateway ended", needsChromium(), async (t) => {
  const gateway = await startGateway(t, (response) =>
    sendJson(response, { error: { message: "Slow down." } }, 429),
  );
  const { turn } = await gateway.chat([user("Hi")]);
  const { page, visit } = await openStudio(t, { runtime: gateway.runtime });
  await visit("turn", { turn });
  t.match(await textsOf(page.locator("[aria-label='Brief and answer'] .note")), [
    /refused by the upstream \(status 429.*Slow down/,
  ]);
});
