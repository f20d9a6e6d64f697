import t from "tap";
import { needsData, readData, readDataLines } from "../support/needs.js";
import { FORMATS, MODELS } from "./samples.js";
import { checkedWindows } from "./windows.js";

const OUTPUT_TOKENS = 100;

t.test("527 tools are taken as their MCP servers list them", needsData(), async (t) => {
  const { open } = await checkedWindows(t);
  const { tools } = readData("catalogues/mcp.json");
  const listed = tools.map(({ server: _server, ...tool }, n) => ({ ...tool, name: `${n}.${tool.name}` }));
  const doubts = new Set();
  for (const format of FORMATS) {
    for (let start = 0; start < listed.length; start += 100) {
      const turn = { format, model: MODELS[format], tools: listed.slice(start, start + 100), dryRun: true };
      const { warnings } = (await open(turn)).receipt;
      for (const { code, message } of warnings) if (code === "schema-doubtful") doubts.add(message);
    }
  }
  t.strictSame([...doubts], []);
});

for (const format of FORMATS) {
  const using = { format, model: MODELS[format], dryRun: true };

  t.test(
    `${format}: 80 support conversations, at three budgets and in both layouts`,
    needsData(),
    async (t) => {
      const { open } = await checkedWindows(t);
      const seen = { whole: 0, trimmed: 0 };
      for (const domain of ["airline", "retail"]) {
        const { policy, tools, conversations } = readData(`conversations/${domain}.json`);
        const specs = tools.map(({ function: { parameters, ...about } }) => ({
          ...about,
          inputSchema: parameters,
        }));
        for (const layout of ["system", "cache"]) {
          const turn = { ...using, layout, skillInstructions: policy, tools: specs, brief: "Thanks." };
          const required = (await open(turn)).receipt.maxInputTokens + OUTPUT_TOKENS;
          for (const messages of conversations) {
            for (const room of [400, 2_500, 60_000]) {
              const budget = { contextTokens: required + room, outputTokens: OUTPUT_TOKENS };
              const { history } = (
                await open({ ...turn, budget, providerHistory: { format: "openai-chat", messages } })
              ).receipt;
              if (history.kept === messages.length) seen.whole++;
              else if (history.kept > 0) seen.trimmed++;
            }
          }
        }
      }
      t.ok(seen.whole >= 160 && seen.trimmed >= 160, `both kinds were checked: ${JSON.stringify(seen)}`);
    },
  );

  t.test(`${format}: 150 real tools keep every parameter`, needsData(), async (t) => {
    const { open } = await checkedWindows(t);
    const tools = readDataLines("tools.jsonl");
    t.equal(tools.length, 150);
    const lost = [];
    for (const { name, description, inputSchema } of tools) {
      const { request } = await open({ ...using, brief: "Hi", tools: [{ name, description, inputSchema }] });
      const [tool] = request.tools ?? request.toolConfig.tools;
      const sent = tool.function ?? tool.functionDeclarations?.[0] ?? tool.toolSpec ?? tool;
      const schema =
        sent.parameters ?? sent.input_schema ?? sent.parametersJsonSchema ?? sent.inputSchema.json;
      const patterns = Object.keys(schema.patternProperties ?? {});
      const isKept = (key) =>
        key in schema.properties || patterns.some((pattern) => new RegExp(pattern).test(key));
      lost.push(...Object.keys(inputSchema.properties).filter((key) => !isKept(key)));
    }
    t.strictSame(lost, []);
  });
}
