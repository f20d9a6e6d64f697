import fc from "fast-check";
import t from "tap";
import { Defect } from "../../src/core/defect.js";
import { RawJson } from "../../src/base/json.js";
import { AMBIENT, compile } from "./compiling.js";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const SCOPE = { displayName: "Ada", plan: "solo", workspaceId: true };

const sound = () => ({
  ambient: structuredClone(AMBIENT),
  state: { s: { schema: { items: { $ref: "#" } }, render: "{{ value }}", budgetTokens: 9 } },
  tools: {
    t: { inputSchema: { properties: { q: { pattern: "a" } } }, when: "scope.plan", view: "{{ value }}" },
  },
  skills: { k: { instructions: "x" } },
  workspace: { files: [{ name: "a", text: "x" }] },
  defaults: { budget: { contextTokens: 9000 } },
  agents: { a: { prompt: "${v}", variables: { v: "x" }, tools: ["t"], state: ["s"], useSkills: ["k"] } },
});

function placesIn(holder) {
  if (typeof holder !== "object" || holder === null || holder instanceof RawJson) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...placesIn(holder[key])]);
}

/** A definition is refused with its faults, or else every part of it runs or throws a defect. */
async function behaves(input) {
  try {
    const { ambient, state, tools } = (await compile(input)).definition;
    ambient?.check?.(SCOPE);
    Array.from(ambient?.sections(SCOPE) ?? []);
    for (const block of state.values()) void [block.check([[]]), block.render([{}], SCOPE)];
    for (const tool of tools.values()) void [tool.when?.(SCOPE), tool.view?.('{"a":[1,{}]}')];
    return true;
  } catch (error) {
    if (!(error instanceof Defect)) throw error;
    return error.defect === "render-failed" || error.issues.length > 0;
  }
}

t.test("any value in any place", async (t) => {
  const odd = fc.constantFrom(
    new RawJson("1e999"),
    "constructor",
    "#",
    "{{",
    { $ref: "#" },
    { toString: 1 },
    [null],
  );
  const changes = fc.array(fc.tuple(fc.nat(), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }))), {
    maxLength: 3,
  });
  const property = fc.asyncProperty(changes, (all) => {
    const input = sound();
    const places = placesIn(input);
    for (const [at, value] of all) {
      const [holder, key] = places[at % places.length];
      holder[key] = value;
    }
    return behaves(input);
  });
  await t.resolves(fc.assert(property, RUNS));
});

t.test("any run of Liquid's words", async (t) => {
  const word = fc.constantFrom(
    ..."value value.a value[0] [value] 1 'x' (1..3) | : , == not and nil = in x".split(" "),
  );
  const filter = fc.constantFrom(..."json join date where_exp map first slice sort default split".split(" "));
  const words = fc
    .array(
      fc.oneof(
        word,
        filter.map((name) => `| ${name}`),
      ),
      { maxLength: 4 },
    )
    .map((all) => all.join(" "));
  const tag = fc.constantFrom(
    ..."if for assign capture echo cycle case tablerow increment liquid".split(" "),
  );
  const view = fc.oneof(
    words.map((text) => `{{ value ${text} }}`),
    fc.tuple(tag, words).map(([name, text]) => `{% ${name} ${text} %}{{ value }}{% end${name} %}`),
    fc.tuple(tag, words).map(([name, text]) => `{% ${name} ${text} %}`),
  );
  await t.resolves(
    fc.assert(
      fc.asyncProperty(view, (text) => behaves({ tools: { t: { view: text } } })),
      RUNS,
    ),
  );
});
