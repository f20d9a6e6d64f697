import t from "tap";
import { startApp } from "../support/turns.js";

t.test("of two releases based on one version, the second is a conflict", async (t) => {
  const app = await startApp(t);
  const live = async () => (await app.ok("GET", "/apps/default")).version;
  const draft = async (identity) =>
    (await app.ok("PUT", "/apps/default?label=draft", { workspace: { identity } })).version;
  const [basedOn, first, second] = [await live(), await draft("One"), await draft("Two")];
  const release = (body) => app.put("/apps/default/labels/live", body);

  t.equal((await release({ version: first, basedOn })).status, 200);
  t.match(await release({ version: second, basedOn }), {
    status: 409,
    body: { defect: "conflict", detail: first },
  });
  t.equal(await live(), first);
  t.equal((await release({ version: second, basedOn: first })).status, 200);
  t.equal(await live(), second);
});
