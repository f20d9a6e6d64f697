import t from "tap";
import { needsPostgres, startPostgres } from "../support/postgres.ts";
import { newFile, opened } from "./fixtures.ts";
import { catalogue } from "./suite/catalogue.ts";
import { edits } from "./suite/edits.ts";
import { jobs } from "./suite/jobs.ts";
import { lists } from "./suite/lists.ts";
import { races } from "./suite/races.ts";
import { removal } from "./suite/removal.ts";
import { sessions } from "./suite/sessions.ts";
import { shelves } from "./suite/shelves.ts";
import { strings } from "./suite/strings.ts";
import { subjects } from "./suite/subjects.ts";
import { turns } from "./suite/turns.ts";

t.setTimeout(300_000);

/** Each part has a new store. The races have two handles on theirs, as two replicas would. */
async function runSuite(t, newStore) {
  for (const part of [
    catalogue,
    sessions,
    subjects,
    turns,
    edits,
    lists,
    jobs,
    shelves,
    removal,
    strings,
    races,
  ]) {
    await t.test(part.name, async (t) => {
      const db = await newStore();
      const store = await opened(t, db);
      await part(t, store, part === races && db ? await opened(t, db) : store);
    });
  }
}

await t.test("in memory", (t) => runSuite(t, () => undefined));

await t.test("SQLite", (t) => runSuite(t, newFile));

await t.test("PostgreSQL", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  // A collation that does not sort by bytes, as most servers have.
  await runSuite(t, () => server.createDatabase("template template0 locale_provider icu icu_locale 'en'"));
});
