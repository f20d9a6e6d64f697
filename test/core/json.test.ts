import t from "tap";
import { parseExact, RawJson, stringifyExact } from "../../src/base/json.js";

t.test("keeps a number that JavaScript would round", async (t) => {
  for (const json of [
    '{"id":12345678901234567890}',
    '[9007199254740993,"9007199254740993",1]',
    '{"__proto__":{"x":1e999},"s":"\\\\","y":1e-999}',
    "0.12345678901234567890123",
  ]) {
    t.equal(stringifyExact(parseExact(json)), json);
  }
});

t.test("leaves every other number a number", async (t) => {
  t.strictSame(parseExact("[9007199254740992,0.10000000000000001,1e100,1.50]"), [2 ** 53, 0.1, 1e100, 1.5]);
});

t.test("stops JSON.stringify from writing the wrapper", async (t) => {
  t.throws(() => JSON.stringify({ n: new RawJson("1") }), /stringifyExact/);
});
