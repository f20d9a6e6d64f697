import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import tap from "tap";
import { needs } from "../support/needs.js";
import { startService } from "../support/service.js";
import { buildStudio } from "./build.js";

const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export const needsChromium = () => needs(executablePath, "Chromium, on PATH or named by CHROMIUM");

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let launched;
tap.teardown(async () => (await launched)?.close());

/**
 * A service, and a page at laptop width. `faults` gathers what no page may do: throw, break the content
 * security policy, open a dialog or ask another origin for anything. A test with any fails as it ends.
 */
export async function openStudio(t, { timezoneId = "UTC", ...options } = {}) {
  buildStudio();
  const service = await startService(t, options);
  const origin = await service.listen();
  launched ??= chromium.launch({ executablePath, args: QUIET });
  const context = await (
    await launched
  ).newContext({
    viewport: { width: 1366, height: 800 },
    timezoneId,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await context.newPage();

  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  t.teardown(async () => {
    await context.close();
    if (faults.length > 0) throw new Error(`The page misbehaved:\n${faults.join("\n")}`);
  });

  async function visit(view, query = {}) {
    await page.goto(`${origin}/studio/${view}?${new URLSearchParams(query)}`);
    await page.locator("main:not(:has(.loading))").waitFor();
  }
  return {
    service,
    origin,
    page,
    visit,
    field: (name) => page.getByLabel(name, { exact: true }),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    follow: (name) => page.getByRole("link", { name, exact: true }).click(),
    pane: (id) => page.locator(`[data-pane="${id}"]`),
  };
}

/** The server does what the next request to `url` asks, and the page never hears of it. */
export const loseNextReply = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

/** Whether all of an element is on the screen. */
export async function isInView(locator) {
  const [box, screen] = [await locator.boundingBox(), locator.page().viewportSize()];
  return box.y >= 0 && box.y + box.height <= screen.height + 1;
}

/** The texts of what a locator finds, once it finds something. */
export async function textsOf(locator) {
  await locator.first().waitFor();
  return locator.allTextContents();
}

/** What axe finds on the page, of any severity: by all its rules, or those in `runOnly`. */
export async function violationsOn(page, runOnly) {
  await page.evaluate(axe.source);
  const options = { runOnly, preload: false, resultTypes: ["violations"] };
  const violations = await page.evaluate(async (given) => (await window.axe.run(given)).violations, options);
  return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html.slice(0, 160)}`);
}
