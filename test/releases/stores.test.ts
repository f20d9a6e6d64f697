import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import t from "tap";
import { startService } from "../support/service.js";
import { call, calling, result } from "../support/turns.js";

const unzip = (file) => gunzipSync(readFileSync(new URL(file, import.meta.url)));
const formats = readdirSync(new URL(".", import.meta.url)).flatMap(
  (file) => /^(.+)\.db\.gz$/.exec(file)?.[1] ?? [],
);

t.ok(formats.length > 0, "there is a store to open");

for (const format of formats) {
  t.test(`opens a store of ${format} whole, and goes on with it`, async (t) => {
    const { unfinished, answers } = JSON.parse(unzip(`${format}.json.gz`).toString());
    const folder = t.testdir({ "store.db": unzip(`${format}.db.gz`) });
    const service = await startService(t, { db: join(folder, "store.db") });

    // A later release may add fields, and change none.
    for (const [path, answer] of Object.entries(answers))
      t.hasStrict((await service.get(path)).body, answer, path);

    const { system, history } = answers[`/turns/${unfinished}`];
    const messages = [calling(call("new")), result("new", "r")];
    t.hasStrict((await service.post(`/turns/${unfinished}/steps`, { messages })).body, {
      step: 1,
      system,
      history,
    });
    t.match((await service.post(`/turns/${unfinished}/finish`, {})).body, { appended: 3 });
    t.match((await service.post("/apps/default/replays", { version: "live" })).body, {
      total: 5,
      refused: 0,
    });
  });
}
