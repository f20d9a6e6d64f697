import { needsChromium, openStudio } from "./browser.js";
import { mockModel } from "./mock-model.js";
import { register } from "./notes-app.js";

/** Fills in Run's form, and runs it. */
export async function runBrief({ field, press }, brief) {
  await field("displayName").fill("Ada");
  await field("plan").selectOption("solo");
  await field("Brief").fill(brief);
  await press("Run");
}

/** Declares tests in a browser, with this app registered. `replies` are a model's, and `db` makes a store. */
export const testsOfNotes =
  (t) =>
  (name, { replies, db, skip, ...options }, body) =>
    t.test(name, { skip, ...needsChromium() }, async (t) => {
      const model = replies && (await mockModel(t, replies));
      const studio = await openStudio(t, {
        ...options,
        db: await db?.(),
        model: model && { url: model.url, name: "gpt-4o" },
      });
      await register(studio.service);
      await body(t, studio, model);
    });
