import fc from "fast-check";
import t from "tap";
import { readPage, toPage } from "../../src/runtime/cursor.js";

const SEEDED = { seed: 6, numRuns: 500 };
const REFUSED = { defect: "request-invalid", issues: [{ path: "/cursor" }] };
const anyString = fc.string({
  unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)),
});
const cursorAt = (next) => toPage({ items: [], next }, (item) => item).nextCursor ?? "";

function isRefused(cursor) {
  try {
    readPage({ cursor });
    return false;
  } catch (error) {
    return (error as { defect?: string }).defect === "request-invalid";
  }
}

t.test("no cursor, or an empty one, starts the list", async (t) => {
  t.strictSame(readPage({}), { limit: 50 });
  t.strictSame(readPage({ cursor: "", limit: 3 }), { limit: 3 });
});

t.test("the last page has a null cursor", async (t) => {
  t.strictSame(toPage({ items: [1, 2] }, String), { items: ["1", "2"], nextCursor: null });
});

t.test("any position comes back the same, in a cursor that needs no escaping", async (t) => {
  const survives = (position) => {
    const cursor = cursorAt(position);
    return /^[\w-]+$/.test(cursor) && readPage({ cursor }).after === position;
  };
  t.equal(fc.check(fc.property(anyString, survives), SEEDED).counterexample, null);
});

t.test("text that is no cursor is refused", async (t) => {
  const noise = fc.oneof(anyString, fc.base64String(), fc.json()).filter((text) => text !== "");
  t.equal(fc.check(fc.property(noise, isRefused), SEEDED).counterexample, null);
});

t.test("a cursor that is clipped, or changed anywhere, is refused", async (t) => {
  const damage = fc.property(anyString, fc.nat(), fc.string({ maxLength: 2 }), (position, place, patch) => {
    const cursor = cursorAt(position);
    const at = 1 + (place % (cursor.length - 1));
    const patched = cursor.slice(0, at) + patch + cursor.slice(at + 1);
    return isRefused(cursor.slice(0, at)) && (patched === cursor || isRefused(patched));
  });
  t.equal(fc.check(damage, SEEDED).counterexample, null);
});

t.test("a cursor from another kind of list is refused", async (t) => {
  t.throws(() => readPage({ cursor: cursorAt("12") }, "messages"), REFUSED);
});
