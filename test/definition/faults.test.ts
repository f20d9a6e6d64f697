import t from "tap";
import { needsData, readDataLines } from "../support/needs.js";
import { AMBIENT, compile, faultsOf } from "./compiling.js";

const TEXT = "/ambient/sections/0/text";
const withSection = (text, ambient = AMBIENT) => ({ ambient: { ...ambient, sections: [{ id: "a", text }] } });
const ORDERS = {
  scope: {
    properties: {
      user: { $ref: "#/$defs/user" },
      orders: { type: "array", items: { properties: { total: {}, orderId: {} } } },
      extras: { type: "object" },
    },
    $defs: { user: { anyOf: [{ properties: { name: {}, token: {} } }, { type: "null" }] } },
  },
  private: ["user.token"],
};

t.test("lists faults of shape and of meaning together", async (t) => {
  const faults = await faultsOf({
    agent: {},
    ambient: {
      scope: { properties: { plan: { type: "strng" } } },
      sections: [{ id: "time", text: "{% if %}" }, 7, { id: "a", text: "x", budget_tokens: 9 }, { id: "a" }],
    },
    tools: { "a/b": { when: 3 } },
    agents: { help: { tools: ["a/c"], state: ["profile"], useSkills: [1, "research"] } },
  });
  t.same(Object.keys(faults).sort(), [
    "/agent",
    "/agents/help/state/0",
    "/agents/help/tools/0",
    "/agents/help/useSkills/0",
    "/agents/help/useSkills/1",
    "/ambient/scope/properties/plan/type",
    "/ambient/sections/0/id",
    "/ambient/sections/0/text",
    "/ambient/sections/1",
    "/ambient/sections/2/budget_tokens",
    "/ambient/sections/3/id",
    "/ambient/sections/3/text",
    "/tools/a~1b/when",
  ]);
  t.match(faults, {
    "/agent": /"agents"/,
    "/ambient/sections/2/budget_tokens": /"budgetTokens"/,
    "/agents/help/tools/0": 'There is no tool "a/c". Did you mean "a/b"?',
  });
});

const LONG = "Always answer with care. ".repeat(60);

const REFUSED = [
  ["what is not an object", [], "", /object/],
  [
    "the id rules",
    { ambient: { sections: [{ id: "rules", text: "x" }] } },
    "/ambient/sections/0/id",
    /sys.rules/,
  ],
  [
    "an id that cannot be made text",
    { ambient: { sections: [{ id: { toString: 1 }, text: "x" }] } },
    "/ambient/sections/0/id",
    /string/,
  ],
  ["a skill named as a number", { skills: { 0: { instructions: "x" } } }, "/skills/0", /skill\.0/],
  [
    "the deliverable's tool",
    { tools: { submit_deliverable: {} } },
    "/tools/submit_deliverable",
    /adds this tool/,
  ],
  [
    "a repeated file",
    {
      workspace: {
        files: [
          { name: "a", text: "" },
          { name: "a", text: "" },
        ],
      },
    },
    "/workspace/files/1/name",
    /already/,
  ],
  [
    "a tool listed twice",
    { tools: { a: {} }, agents: { x: { tools: ["a", "a"] } } },
    "/agents/x/tools/1",
    /already/,
  ],
  [
    "a tool that every object seems to have",
    { agents: { x: { tools: ["constructor"] } } },
    "/agents/x/tools/0",
    /no tool/,
  ],
  [
    "a tool input that is no object",
    { tools: { a: { inputSchema: { type: "string" } } } },
    "/tools/a/inputSchema/type",
    /object/,
  ],
  [
    "a dangling reference",
    { tools: { a: { inputSchema: { items: { $ref: "#/$defs/x" } } } } },
    "/tools/a/inputSchema/items/$ref",
    /nothing at/,
  ],
  [
    "a variable named as a word number",
    { agents: { x: { variables: { 1: "a" } } } },
    "/agents/x/variables/1",
    /word of args/,
  ],
  [
    "cache with a transcript",
    { defaults: { layout: "cache", conversation: "system" } },
    "/defaults/conversation",
    /cannot be combined/,
  ],
  [
    "cache inherited by a list of messages",
    { defaults: { layout: "cache" }, agents: { x: { format: "messages" }, y: {} } },
    "/agents/x/format",
    /cannot be combined/,
  ],
  [
    "a budget with no room",
    {
      defaults: { budget: { outputTokens: 900 } },
      agents: { x: { budget: { contextTokens: 1000, reserveTokens: 100 } } },
    },
    "/agents/x/budget",
    /take 1,000 of 1,000/,
  ],
  ["a bad model row", { models: { mine: { contextTokens: 0 } } }, "/models/mine/contextTokens", /1/],
  [
    "a misspelt private field",
    { ambient: { scope: AMBIENT.scope, private: ["workspaceID"] } },
    "/ambient/private/0",
    /Did you mean "workspaceId"/,
  ],
  ["a private field with no schema", { ambient: { private: ["id"] } }, "/ambient/private/0", /does not list/],
  [
    "a private field inside a list",
    { ambient: { ...ORDERS, private: ["orders.orderId"] } },
    "/ambient/private/0",
    /whole list/,
  ],
  ["a misspelt field", withSection("{{ scope.displayname }}"), TEXT, /Did you mean "displayName"/],
  ["a field without its scope", withSection("{{ plan }}"), TEXT, /Did you mean scope.plan/],
  ["a field behind a reference", withSection("{{ scope.user.nam }}", ORDERS), TEXT, /no "nam"/],
  [
    "a field of a loop's item",
    withSection("{% for o in scope.orders %}{{ o.sum }}{% endfor %}", ORDERS),
    TEXT,
    /scope.orders\[\].sum/,
  ],
  [
    "a field behind assign",
    withSection("{% assign u = scope.user %}{{ u.age }}", ORDERS),
    TEXT,
    /scope.user.age/,
  ],
  [
    "a field inside where_exp",
    withSection(`{{ scope.orders | where_exp: "o", "o.total > scope.least" | size }}`, ORDERS),
    TEXT,
    /scope.least/,
  ],
  ["a private field, printed", withSection("{{ scope.workspaceId }}"), TEXT, /private/],
  ["a private field, by its key", withSection(`{% echo scope["workspaceId"] %}`), TEXT, /private/],
  [
    "a private field, as an argument",
    withSection(`{{ "in " | append: scope.workspaceId }}`),
    TEXT,
    /private/,
  ],
  [
    "a private field, through assign",
    withSection("{% assign w = scope.workspaceId | upcase %}{{ w }}"),
    TEXT,
    /private/,
  ],
  ["a private path, printed", withSection("{{ scope.user.token }}", ORDERS), TEXT, /private/],
  [
    "a read below a private field",
    withSection("{% if scope.workspaceId.size > 1 %}x{% endif %}"),
    TEXT,
    /only true or false/,
  ],
  [
    "a private field in a state block",
    { ambient: AMBIENT, state: { s: { render: "{{ scope.workspaceId }}" } } },
    "/state/s/render",
    /private/,
  ],
  [
    "a field that a block lacks",
    { state: { s: { schema: { properties: { a: {} } }, render: "{{ value.b }}" } } },
    "/state/s/render",
    /no "b"/,
  ],
  ["scope in a view", { tools: { a: { view: "{{ scope.plan }}" } } }, "/tools/a/view", /sees only value/],
  [
    "a misspelt field in a condition",
    { ambient: AMBIENT, tools: { a: { when: "scope.plans" } } },
    "/tools/a/when",
    /"plan"/,
  ],
  [
    "braces round a condition",
    { tools: { a: { when: "{{ scope.plan }}" } } },
    "/tools/a/when",
    /without braces/,
  ],
  [
    "one equals sign",
    { tools: { a: { when: 'scope.plan = "teams"' } } },
    "/tools/a/when",
    /not valid Liquid/,
  ],
  ["JavaScript's and", { tools: { a: { when: "scope.a && scope.b" } } }, "/tools/a/when", /not valid Liquid/],
  [
    "a condition with no operator",
    { tools: { a: { when: 'scope.plan is "teams"' } } },
    "/tools/a/when",
    /not valid Liquid/,
  ],
  ["half a comparison", { tools: { a: { when: "scope.plan ==" } } }, "/tools/a/when", /not valid Liquid/],
  [
    "one equals sign in a tag",
    withSection('{% if scope.plan = "teams" %}x{% endif %}'),
    TEXT,
    /not valid Liquid/,
  ],
  ["arithmetic", withSection("{{ scope.plan + 1 }}"), TEXT, /not valid Liquid/],
  ["an empty condition", { tools: { a: { when: "" } } }, "/tools/a/when", /not valid Liquid/],
  ["an unknown filter", withSection("{{ scope.plan | shout }}"), TEXT, /shout/],
  ["include", withSection('{% include "package.json" %}'), TEXT, /no file access/],
  ["render", withSection('{% liquid\nrender "package.json" %}'), TEXT, /no file access/],
  ["layout", withSection('{% layout "package.json" %}'), TEXT, /no file access/],
  ["the clock", withSection('{{ "now" | date: "%Y" }}'), TEXT, /no clock/],
  ["chance", withSection("{{ (1..9) | sample }}"), TEXT, /no randomness/],
  ["fixed text over its budget", withSection(LONG), TEXT, /takes 300 tokens, but its budget is 64/],
  ["fixed text round a field", withSection(`${LONG}{{ scope.plan }}`), TEXT, /budget is 64/],
  [
    "fixed text in a block",
    { state: { s: { render: `${LONG}{{ value }}` } } },
    "/state/s/render",
    /budget is 128/,
  ],
  ["a marker that is not loaded", withSection("{% code 0123456789abcdef %}"), TEXT, /has not loaded/],
];

for (const [name, definition, path, message] of REFUSED) {
  t.test(`refuses ${name}`, async (t) => {
    const faults = await faultsOf(definition);
    t.same(Object.keys(faults), [path]);
    t.match(faults[path], message);
  });
}

t.test("takes templates that only look wrong", async (t) => {
  for (const text of [
    "{% if scope.user.token %}Signed in as {{ scope.user.name }}.{% endif %}",
    "{% assign known = scope.user.token %}{% unless known %}Guest{% endunless %}",
    "{{ scope.orders.size }} {{ scope.orders.first.total }} {{ scope.orders[0].total }}",
    "{% for o in scope.orders %}{{ forloop.index }}{{ last }}{% assign last = o.total %}{% endfor %}",
    "{{ scope.extras.anything.at.all }} {{ scope.extras[scope.user.name].x }}",
    "{% capture x %}a{% endcapture %}{{ x }}{% increment n %}{{ n }}",
    "{% raw %}{{ nothing }}{% endraw %}{% comment %}{{ nothing }}{% endcomment %}",
    `{% if scope.user %}${LONG}{% endif %}`,
    "{% if scope.user == nil or scope.orders == empty %}none{% elsif not scope.user %}x{% else %}y{% endif %}",
    '{% case scope.user.name %}{% when "a", "b" %}x{% else %}y{% endcase %}{% cycle "a", "b" %}',
    '{% assign groups = scope.orders | group_by: "total" %}{% for g in groups %}{{ g.name }}{% endfor %}',
  ]) {
    t.same(await faultsOf(withSection(text, ORDERS)), {}, text.slice(0, 60));
  }
});

t.test("reads null as absent, but leaves it in a schema", async (t) => {
  const inputSchema = { type: "object", properties: { a: { default: null } } };
  const plain = await compile({ tools: { a: { inputSchema } }, agents: { x: {} } });
  const nulls = await compile({
    ambient: null,
    tools: { a: { inputSchema, when: null } },
    agents: { x: { prompt: null, tools: null, budget: null } },
  });
  t.equal(nulls.version, plain.version);
  t.strictSame(nulls.definition.tools.get("a").spec.inputSchema, inputSchema);
});

t.test("warns of likely mistakes", async (t) => {
  const { warnings } = await compile({
    ambient: {
      sections: [{ id: "a", text: "{{ scope.user_id }} {{ scope.paid }} {% if scope.id %}x{% endif %}" }],
    },
    tools: { idle: {} },
    skills: { idle: { instructions: "x" } },
    state: { idle: { render: "x" } },
    agents: { x: { prompt: "${HOME} ${1} ${tone}", variables: { tone: "calm", spare: "x" } } },
  });
  t.same(warnings.map(({ code, path }) => `${code} ${path}`).sort(), [
    "id-printed /ambient/sections/0/text",
    "unknown-placeholder /agents/x/prompt",
    "unused /agents/x/variables/spare",
    "unused /skills/idle",
    "unused /state/idle",
    "unused /tools/idle",
  ]);
});

t.test("refuses deep nesting without overflowing the stack", async (t) => {
  const inputSchema = JSON.parse(`${'{"items":'.repeat(20_000)}{}${"}".repeat(20_000)}`);
  t.match(await faultsOf({ tools: { a: { inputSchema } } }), { "": /nestingDepth/ });
  const tags = `${"{% if true %}".repeat(5_000)}${"{% endif %}".repeat(5_000)}`;
  t.match(await faultsOf(withSection(tags)), { [TEXT]: /nested too deep|templateMs/ });
});

t.test("passes real tools on unchanged", needsData(), async (t) => {
  const real = readDataLines("tools.jsonl").map(({ description, inputSchema }) => ({
    description,
    inputSchema,
  }));
  const { definition } = await compile({
    tools: Object.fromEntries(real.map((tool, at) => [`t${at}`, tool])),
  });
  t.equal(
    JSON.stringify([...definition.tools.values()].map(({ spec }) => spec.inputSchema)),
    JSON.stringify(real.map(({ inputSchema }) => inputSchema)),
  );
});
