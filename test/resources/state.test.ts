import t from "tap";
import { SHOP, startShop } from "./fixture.js";

const STATE = "/apps/shop/subjects/ada/state";

t.test("a value is stored as sent, and rendered with its schema's defaults", async (t) => {
  const shop = await startShop(t);
  const put = await shop.put(`${STATE}/profile`, { value: { style: "brief" } });
  t.equal(put.status, 200);
  t.strictSame(put.body.value, { style: "brief" });
  t.strictSame((await shop.get(`${STATE}/profile`)).body, put.body);
  t.strictSame(await shop.listAll(STATE), [put.body]);
  t.match((await shop.turn({ subject: "ada" })).system, "Answer in a brief style, in metric units.");

  t.equal((await shop.delete(`${STATE}/profile`)).status, 204);
  t.equal((await shop.delete(`${STATE}/profile`)).status, 204, "again");
  t.equal((await shop.get(`${STATE}/profile`)).status, 404);
  t.notMatch((await shop.turn({ subject: "ada" })).system, "style");
});

t.test("a value that its schema refuses leaves the old one", async (t) => {
  const shop = await startShop(t);
  await shop.put(`${STATE}/profile`, { value: { style: "brief" } });
  t.has(await shop.put(`${STATE}/profile`, { value: { style: 7 } }), {
    status: 422,
    body: { defect: "state-invalid", issues: [{ path: "/value/style" }] },
  });
  t.has(await shop.put(`${STATE}/profile`, {}), { status: 400, body: { issues: [{ path: "/value" }] } });
  t.strictSame((await shop.get(`${STATE}/profile`)).body.value, { style: "brief" });
});

t.test("any JSON is a value", async (t) => {
  const shop = await startShop(t);
  for (const json of ["null", "false", "0", '""', "[]", '{"__proto__":{"a":null}}', '"\\u0000\\ud800"']) {
    await shop.put(`${STATE}/scratch`, `{"value":${json}}`);
    t.match((await shop.get(`${STATE}/scratch`)).text, `"value":${json},`);
  }
  t.equal((await shop.put(`${STATE}/scratch`, '{"value":9007199254740993}')).status, 400, "never rounded");
});

t.test("an unknown block is not-found, with the nearest names", async (t) => {
  const shop = await startShop(t);
  const missing = { status: 404, body: { nearest: ["profile"] } };
  t.has(await shop.put(`${STATE}/profle`, { value: {} }), missing);
  t.has(await shop.get(`${STATE}/profle`), missing);
  t.has(await shop.delete(`${STATE}/profle`), missing);
});

t.test("a block that only a draft declares can be filled ahead of its release", async (t) => {
  const shop = await startShop(t);
  await shop.put("/apps/shop?label=draft", {
    ...SHOP,
    state: { ...SHOP.state, cart: { render: "{{ value }}" } },
  });
  t.equal((await shop.put(`${STATE}/cart`, { value: 1 })).status, 404);
  t.equal((await shop.put(`${STATE}/cart?version=draft`, { value: 1 })).status, 200);
  t.equal((await shop.get(`${STATE}/cart`)).body.value, 1);
  t.equal((await shop.delete(`${STATE}/cart`)).status, 204);
});
