import { allPages } from "../fixtures.ts";

export async function catalogue(t, { definitions, calibrations, keys }) {
  const version = (name, createdAt, app = "a") => ({
    app,
    version: name,
    json: '{"b":1,  "a":2}',
    createdAt,
  });

  await t.test("keeps a version as it was first put, and moves labels", async (t) => {
    await definitions.put({ ...version("v1", 1), code: "c" }, "live");
    await definitions.put(version("v2", 2), "live");
    await definitions.put(version("v1", 3), "old");
    t.strictSame(await definitions.read("a", "v1"), { ...version("v1", 1), code: "c" });
    t.equal(await definitions.read("b", "v1"), undefined);
    t.strictSame(Object.fromEntries(await definitions.readLabels("a")), { live: "v2", old: "v1" });
    t.equal(await definitions.setLabel("a", "live", "v1", 4), true);
    t.equal(await definitions.setLabel("a", "live", "v9", 5), false);
    t.equal((await definitions.readLabels("a")).get("live"), "v1");
    t.equal((await definitions.readLabels("b")).size, 0);
  });

  await t.test("pages apps by name, and versions newest first", async (t) => {
    await definitions.put(version("v3", 2), "live");
    for (const app of ["b", "Z"]) await definitions.put(version("v1", 1, app), "live");
    t.strictSame(await allPages(definitions.listApps), ["Z", "a", "b"]);
    const versions = await allPages((page) => definitions.listVersions("a", page), 1);
    t.strictSame(
      versions.map((item) => item.version),
      ["v3", "v2", "v1"],
    );
    t.strictSame(await definitions.listVersions("a", { limit: 5, after: "no position" }), { items: [] });
  });

  await t.test("keeps the latest calibration of each app's model", async (t) => {
    await calibrations.put("a", "m", "1");
    await calibrations.put("a", "m", "2");
    await calibrations.put("b", "m", "3");
    t.strictSame([...(await calibrations.readAll("a"))], [["m", "2"]]);
  });

  await t.test("finds, lists and revokes keys", async (t) => {
    const first = { id: "k1", hash: "h1", app: "a", role: "run", name: "ci", createdAt: 1 };
    const second = { id: "k2", hash: "h2", app: "b", role: "read", createdAt: 2 };
    await keys.add(first);
    await keys.add(second);
    t.strictSame(await keys.list(), [first, second]);
    t.strictSame(await keys.list("b"), [second]);
    t.strictSame(
      [await keys.revoke("k1", 5), await keys.revoke("k1", 6), await keys.revoke("k9", 7)],
      [true, true, false],
    );
    t.strictSame(await keys.readByHash("h1"), { ...first, revokedAt: 5 });
    t.equal(await keys.readByHash("h9"), undefined);
  });

  await t.test("a write that fails harms none that were sent with it", async (t) => {
    const ids = ["n1", "n2", "k1", "n3", "n4"];
    const outcomes = await Promise.allSettled(
      ids.map((id) => keys.add({ id, hash: `new ${id}`, app: "c", role: "run", createdAt: 1 })),
    );
    t.strictSame(
      outcomes.map(({ status }) => status === "fulfilled"),
      [true, true, false, true, true],
    );
    t.strictSame(
      (await keys.list("c")).map(({ id }) => id),
      ["n1", "n2", "n3", "n4"],
    );
  });

  await t.test("of two moves of a label from one version, one is a conflict", async (t) => {
    const app = "racing";
    for (const version of ["c", "b", "a"])
      await definitions.put({ app, version, json: "{}", createdAt: 1 }, "live");
    const move = (version, label = "live") =>
      definitions.setLabel(app, label, version, 2, "a").catch(({ defect }) => defect);
    const outcomes = await Promise.all([move("b"), move("c")]);
    const now = (await definitions.readLabels(app)).get("live");
    t.strictSame(outcomes, now === "b" ? [true, "conflict"] : ["conflict", true]);
    t.strictSame([await move(now), await move("b", "new"), await move("unknown")], [true, "conflict", false]);
  });
}
