import t from "tap";
import { listApps, readApp } from "../../src/runtime/apps/apps.js";
import { SHOP, startShop, withClerk } from "./fixture.js";

const FRENCH = withClerk({ prompt: "Answer in French." });

t.test("a definition reads back, and registers again as the same version", async (t) => {
  const shop = await startShop(t, { now: () => Date.parse("2026-03-01T09:00:00Z") });
  const { body } = await shop.get("/apps/shop");
  t.strictSame(body, {
    app: "shop",
    version: shop.version,
    labels: { live: shop.version },
    definition: SHOP,
    warnings: [],
    createdAt: "2026-03-01T09:00:00.000Z",
  });
  t.has(await shop.put("/apps/shop", body.definition), { status: 200, body: { version: shop.version } });
});

t.test("a fault of shape is definition-invalid, and changes nothing", async (t) => {
  const shop = await startShop(t);
  t.has(await shop.put("/apps/shop", { agents: { clerk: { promt: "Hi" } } }), {
    status: 422,
    body: { defect: "definition-invalid" },
  });
  t.has(await shop.put("/apps/shop"), { status: 400, body: { defect: "request-invalid" } }, "no body");
  t.equal((await shop.get("/apps/shop")).body.version, shop.version);
});

t.test("a draft leaves live alone until it is released, and can be rolled back", async (t) => {
  let clock = 0;
  const shop = await startShop(t, { now: () => (clock += 1000) });
  const { version: draft } = (await shop.put("/apps/shop?label=draft", FRENCH)).body;
  t.match((await shop.turn()).system, "English");
  t.strictSame((await shop.get("/apps/shop?version=draft")).body.definition, FRENCH);

  const released = await shop.put("/apps/shop/labels/live", { version: "draft" });
  t.strictSame(released.body, { app: "shop", label: "live", version: draft });
  t.match((await shop.turn()).system, "French");
  const versions = await shop.listAll("/apps/shop/versions?limit=1");
  t.strictSame(
    versions.map(({ version, labels }) => [version, labels.sort()]),
    [
      [draft, ["draft", "live"]],
      [shop.version, []],
    ],
  );

  await shop.put("/apps/shop/labels/live", { version: shop.version });
  t.match((await shop.turn()).system, "English");
  t.equal((await shop.put("/apps/shop/labels/live", { version: "nope" })).status, 404);
});

t.test("apps and labels may have any name", async (t) => {
  const shop = await startShop(t);
  const names = ["__proto__", "a/b c", "constructor", "магазин"];
  for (const name of names) await shop.put(`/apps/${encodeURIComponent(name)}?label=__proto__`, {});
  const apps = await shop.listAll("/apps?limit=2");
  t.strictSame(apps.map(({ app }) => app).sort(), [...names, "shop"].sort());
  t.strictSame(Object.keys(apps.find(({ app }) => app === "a/b c").labels), ["__proto__"]);
});

t.test("an unknown app is not-found with the nearest names, wherever it is named", async (t) => {
  const shop = await startShop(t);
  const missing = { status: 404, body: { defect: "not-found", nearest: ["shop"] } };
  t.has(await shop.get("/apps/shpo"), missing);
  t.has(await shop.get("/apps/shpo/versions"), missing);
  t.has(await shop.post("/apps/shpo/subjects/ada/memory", { text: "Lost?" }), missing);
  t.has(await shop.post("/apps/shpo/sessions/s/messages", { messages: [] }), missing);
  t.has(await shop.delete("/apps/shpo/subjects/ada"), missing);
});

t.test("a caller bound to one app learns of no other", async (t) => {
  const { runtime, put } = await startShop(t);
  await put("/apps/bank", {});
  t.strictSame(
    (await listApps(runtime, {}, { onlyApp: "bank" })).items.map(({ app }) => app),
    ["bank"],
  );
  t.strictSame((await listApps(runtime, {}, { onlyApp: "shoe" })).items, []);
  await t.rejects(readApp(runtime, "shop", "live", { onlyApp: "bank" }), { defect: "forbidden" });
  await t.rejects(readApp(runtime, "shoe", "live", { onlyApp: "shoe" }), {
    detail: /^There is no app "shoe"\.$/,
  });
});

t.test("a named skill is given in full", async (t) => {
  const shop = await startShop(t);
  t.strictSame((await shop.get("/apps/shop/skills/refunds")).body, {
    name: "refunds",
    ...SHOP.skills.refunds,
    version: shop.version,
  });
  t.has(await shop.get("/apps/shop/skills/refund"), { status: 404, body: { nearest: ["refunds"] } });
});
