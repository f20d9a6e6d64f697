import t from "tap";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { condition, template } from "../../src/definition/liquid/template.js";
import { compile } from "./compiling.js";

const render = (source, value = undefined, limits = {}) =>
  template(source, "/here", { ...DEFAULT_LIMITS, ...limits })({ value });
const passing = (limit) => ({ defect: "render-failed", facts: { limit }, detail: /\/here/ });
const PATIENT = { templateMs: 30_000 };
const LOOPING = "{% for a in (1..9999) %}{% for b in (1..9999) %}{% endfor %}{% endfor %}";

t.test("takes an empty text, 0 and null as false", async (t) => {
  const holds = condition("value", "", DEFAULT_LIMITS);
  for (const [value, truth] of [
    ["", false],
    [0, false],
    [null, false],
    ["0", true],
    [[], true],
  ]) {
    t.equal(render("{% if value %}true{% else %}false{% endif %}", value), String(truth));
    t.equal(holds({ value }), truth);
  }
});

t.test("never scans a value again", async (t) => {
  t.equal(render("{{ value }}", "{{ 1 | plus: 1 }} <b>&\0\ud800"), "{{ 1 | plus: 1 }} <b>&\0\ud800");
});

t.test("prints objects and lists as JSON", async (t) => {
  const value = { a: { b: 1 }, list: ["x", { c: null }] };
  t.equal(render("{{ value.a }} {{ value.list }}", value), '{"b":1} ["x",{"c":null}]');
  t.equal(render('{{ value.list | join: ", " }}', value), 'x, {"c":null}');
  t.equal(render('{{ "is " | append: value.a | upcase }}', value), 'IS {"B":1}');
  t.equal(render("{% capture c %}{{ value.a | raw }}{% endcapture %}{{ c }}", value), '{"b":1}');
  t.equal(render("{{ value.a | json: 1 }}", value), '{\n "b": 1\n}');
});

t.test("keeps to a value's own keys", async (t) => {
  t.equal(render("[{{ value.constructor }}{{ value.__proto__ }}{{ value.toString }}]", {}), "[]");
  const value = JSON.parse('{"__proto__":"a","toString":"b","toLiquid":"c"}');
  t.equal(render("{{ value.__proto__ }}{{ value.toString }}{{ value.toLiquid }}", value), "abc");
});

t.test("leaves its variables alone, and remembers nothing", async (t) => {
  const variables = Object.freeze({ value: Object.freeze([2, 1]) });
  const run = template(
    "{% increment n %}{{ value | sort | push: 3 }}{% increment value %}",
    "",
    DEFAULT_LIMITS,
  );
  t.same([run(variables), run(variables)], ["0[1,2,3]0", "0[1,2,3]0"]);
});

t.test("reads dates with no clock and in no local zone", async (t) => {
  process.env.TZ = "Asia/Tokyo";
  t.teardown(() => delete process.env.TZ);
  for (const [value, text] of [
    ["now", "now"],
    ["today", "today"],
    ["March 3", "March 3"],
    ["2026-03-03", "Mar 3 00:00"],
    ["2026-03-03 09:30", "Mar 3 09:30"],
    ["2026-03-03T23:30:00-05:00", "Mar 3 23:30"],
    [86_400, "Jan 2 00:00"],
  ]) {
    t.equal(render('{{ value | date: "%b %-d %H:%M" }}', value), text);
  }
  t.equal(render('{{ value | date: "%H:%M", "Europe/Paris" }}', "2026-03-03T09:00:00Z"), "10:00");
});

t.test("bounds what a template builds", async (t) => {
  const doubling = (step) => `{% assign a = value %}{% for i in (1..40) %}${step}{% endfor %}{{ a }}`;
  for (const [source, value] of [
    ["{% for i in (1..9000) %}{{ value }}{% endfor %}", "x".repeat(1000)],
    [`{% for i in (1..9000) %}${"x".repeat(1000)}{% endfor %}`, ""],
    [doubling("{% capture a %}{{ a }}{{ a }}{% endcapture %}"), "x"],
    [doubling("{% assign a = a | append: a %}"), "x"],
    [doubling("{% assign a = a | push: a %}"), ["x"]],
    ["{{ (1..999999999) | size }}", ""],
  ]) {
    const limits = { ...PATIENT, templateOutput: 200_000 };
    t.throws(() => render(source, value, limits), passing("templateOutput"), source.slice(0, 90));
  }
});

t.test("stops a template that runs long, even inside one filter or operator", async (t) => {
  for (const source of [
    LOOPING,
    '{% assign all = (1..50000) %}{{ all | where_exp: "n", "all contains n" | size }}',
    "{% assign a = value %}{% for i in (1..40) %}{% assign a = a | push: a %}{% endfor %}{% if a == a %}{% endif %}",
  ]) {
    t.throws(() => render(source, [], { templateMs: 20 }), passing("templateMs"));
  }
  t.equal(render("{{ value }}", "still works"), "still works");
});

t.test("does not blame a template for time that the machine took", async (t) => {
  const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  for (const padding of ["", "x".repeat(50_000)]) {
    const value = {
      padding,
      get slow() {
        stall();
        return "done";
      },
    };
    t.same([render("{{ value.slow }}", value), render("{{ value }}", "next")], ["done", "next"]);
  }
});

t.test("a view keeps big numbers whole, and leaves what is not JSON", async (t) => {
  const view = async (source, result) =>
    (await compile({ tools: { a: { view: source } } })).definition.tools.get("a").view(result);
  const result = '{"id":12345678901234567891,"ids":[9007199254740993]}';
  for (const [source, text] of [
    ["{{ value.id }}", "12345678901234567891"],
    ["{{ value | json: 2 }}", result],
    ['{{ value.ids | join: "," | prepend: "#" }}', "#9007199254740993"],
    ['{{ "#" | append: value.id }}', "#12345678901234567891"],
    ['{% if value.id > 5 and value.id == "12345678901234567891" %}same{% endif %}', "same"],
    [({ value }) => value.id, "12345678901234567891"],
  ]) {
    t.equal(await view(source, result), text);
  }
  t.equal(await view("{{ value }}", "Not found."), undefined);
  t.equal(await view("{{ value }}", "[".repeat(20_000) + "]".repeat(20_000)), undefined);
  t.equal(await view("[{{ value }}]", "null"), "[]");
});
