import t from "tap";
import { load, matchLines } from "../support/folder.js";

const inputSchema = { type: "object", properties: { path: { type: "string" } } };
const READ = { name: "read", description: "Read a file.", inputSchema };
const list = (value) => JSON.stringify(value, null, 1);

t.test("reads a result, its JSON-RPC answer or its bare list, and names tools by server", async (t) => {
  const { definition, findings } = await load(t, {
    "tools/a.json": list({ tools: [READ] }),
    "tools/b.json": list({ jsonrpc: "2.0", id: 1, result: { tools: [READ] } }),
    "tools/My Server.JSON": `\uFEFF${list([READ])}`,
    "tools/save.mjs": "// The app's own code.",
  });
  const tool = { description: "Read a file.", inputSchema };
  t.strictSame(definition.tools, { "My Server__read": tool, a__read: tool, b__read: tool });
  t.same(findings, []);
});

t.test("takes tools as servers write them, and no template from one", async (t) => {
  const { definition, findings } = await load(t, {
    "tools/s.json": list([
      {
        name: "a",
        description: null,
        annotations: { title: "A" },
        outputSchema: null,
        server: "s",
        when: "false",
      },
      {
        name: "b",
        icons: 3,
        inputSchema: { $schema: "http://json-schema.org/draft-04/schema#", ...inputSchema },
      },
    ]),
  });
  t.strictSame([definition.tools, findings], [{ s__a: { title: "A" }, s__b: { inputSchema } }, []]);
});

t.test("leaves out what cannot be used, and says where and why", async (t) => {
  const tools = [READ, READ, {}, { name: "bad", inputSchema: { type: "dict" } }, { name: "x".repeat(300) }];
  const { definition, faults, warnings } = await load(t, {
    "tools/s.json": `{"nextCursor": "2", "tools": [\n${tools.map((tool) => JSON.stringify(tool)).join(",\n")}\n]}`,
    "tools/package.json": "{}",
    "tools/torn.json": '{"tools": [',
  });
  t.same([Object.keys(definition.tools), faults], [["s__read"], []]);
  matchLines(t, warnings, [
    /^tools\/s.json:3 The tool "read" is left out. An earlier tool/,
    /^tools\/s.json Tool 3 of this list is left out. It has no name/,
    /^tools\/s.json:5 The tool "bad" is left out. At \/inputSchema\/type: /,
    /^tools\/s.json:6 .* over 256 characters/,
    /^tools\/package.json Not loaded. Expected an MCP/,
    /^tools\/torn.json Not loaded. This is not valid JSON/,
    /^tools\/s.json This is one page/,
  ]);
});

t.test("lays the root file's word over a listed tool", async (t) => {
  const { definition } = await load(t, {
    "mullion.yaml": "tools:\n  s__read: { when: scope.admin, description: Mine. }",
    "tools/s.json": list([READ]),
  });
  t.same(definition.tools, { s__read: { description: "Mine.", inputSchema, when: "scope.admin" } });
});
