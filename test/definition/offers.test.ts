import t from "tap";
import { compile, faultsOf } from "./compiling.js";

const named = (names, value = {}) => Object.fromEntries(names.map((name) => [name, value]));
const tools = named(["git__add", "git__log", "fs__read", "fs.x", "a*b", "aba"]);

t.test("matches patterns, in which only * is special", async (t) => {
  for (const [offerTools, names] of [
    [["git__*"], ["git__log"]],
    [["*__*d", "fs__read"], ["fs__read"]],
    [["fs.*"], ["fs.x"]],
    [["a*b"], ["a*b"]],
    [["ab*ba"], []],
  ]) {
    const { definition } = await compile({ tools, agents: { a: { tools: ["git__add"], offerTools } } });
    t.same(definition.agents.get("a").offerTools, names);
  }
  const skills = named(["pdf-read", "pdf-fill", "xlsx"], { instructions: "Do it." });
  const { definition } = await compile({ skills, agents: { a: { offerSkills: ["pdf-*"] } } });
  t.same(definition.agents.get("a").offerSkills, ["pdf-read", "pdf-fill"]);
});

t.test("refuses a missing name, and warns of a pattern that matches nothing", async (t) => {
  t.match(await faultsOf({ tools, agents: { a: { offerTools: ["git__ad"], tools: ["git__*"] } } }), {
    "/agents/a/offerTools/0": /Did you mean "git__add"/,
    "/agents/a/tools/0": /There is no tool/,
  });
  const { warnings } = await compile({ tools, agents: { a: { offerTools: ["*", "gti__*"] } } });
  t.match(warnings, { length: 1, 0: { code: "no-match", path: "/agents/a/offerTools/1" } });
});

t.test("a catalogue may be longer than other lists", async (t) => {
  t.match(await faultsOf({ tools }, { listLength: 5 }), { "/tools": /listLength/ });
  t.same(await faultsOf({ tools, agents: { a: { offerTools: ["*"] } } }, { listLength: 5 }), {});
});

t.test("takes a tool as MCP lists it, and keeps only its spec for the model", async (t) => {
  const listed = { title: "T", annotations: {}, outputSchema: {}, icons: [{}], execution: {}, _meta: {} };
  const { definition } = await compile({ tools: { a: { ...listed, examples: ["Hi"], fold: false } } });
  const { spec, fold } = definition.tools.get("a");
  t.strictSame(
    [spec, fold],
    [{ name: "a", description: "", inputSchema: { type: "object", properties: {} } }, false],
  );
});

t.test("refuses a tool that has the name of a built-in", async (t) => {
  const faults = await faultsOf({
    tools: { find_tools: {} },
    defaults: { builtins: ["find_tools"] },
    agents: { a: { tools: ["find_tools"] } },
  });
  t.same(Object.keys(faults), ["/agents/a/tools/0"]);
});

t.test("refuses a strict tool that its format's strict mode would", async (t) => {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } }, additionalProperties: false };
  const under = (format) => faultsOf({ defaults: { format }, tools: { a: { strict: true, inputSchema } } });
  t.match(Object.keys(await under("openai-chat")), [/^\/tools\/a\/inputSchema\//]);
  t.same(await under("anthropic"), {});
});
