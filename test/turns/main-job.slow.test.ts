import { join } from "node:path";
import t from "tap";
import { serve } from "../support/command.js";
import { needsData, readData } from "../support/needs.js";
import { trueBill, trueCount } from "../support/oracle.js";
import { callsTo } from "../support/service.js";

const ambient = {
  scope: {
    type: "object",
    required: ["displayName", "tier"],
    properties: { displayName: { type: "string" }, tier: { enum: ["regular", "gold"] } },
  },
  sections: [{ id: "identity", text: "You are helping {{ scope.displayName }}, a {{ scope.tier }} member." }],
};

t.test("serves 40 airline turns over HTTP, and reads them back after a kill", needsData(), async (t) => {
  const { policy, tools, conversations } = readData("conversations/airline.json");
  const specs = tools.map(({ function: f }) => ({
    name: f.name,
    description: f.description,
    inputSchema: f.parameters,
  }));
  // What `npm start` runs, with the store in a folder of the test's own.
  const args = ["examples/support", "--db", join(t.testdir(), "mullion.db")];
  const server = await serve(t, args);
  const service = callsTo(server.url);
  const registered = await service.put("/apps/airline", {
    ambient,
    tools: Object.fromEntries(specs.map(({ name, ...tool }) => [name, tool])),
    agents: {
      support: {
        prompt: policy,
        skills: ["Confirm before any change."],
        tools: specs.map(({ name }) => name),
      },
    },
  });
  t.strictSame([registered.status, specs.length, conversations.length], [200, 14, 40]);

  const turn = { app: "airline", agent: "support" };
  const sent = [];
  for (const [n, messages] of conversations.entries()) {
    const brief = messages.find(({ role }) => role === "user").content;
    sent.push({
      brief,
      ...(await service.post("/turns", {
        ...turn,
        scope: { displayName: `Guest ${n}`, tier: "gold" },
        brief,
      })),
    });
  }
  const refused = await service.post("/turns", { ...turn, scope: { tier: "tin" }, brief: "Hi" });
  t.match(refused, { status: 422, body: { defect: "ambient-invalid", issues: { length: 2 } } });
  await server.stop("SIGKILL");

  const restarted = callsTo((await serve(t, args)).url);
  const listed = (await restarted.get("/turns?app=airline")).body.items.map(({ id }) => id);
  t.strictSame(listed, sent.map(({ body }) => body.id).toReversed());
  for (const { brief, status, body, text } of sent) {
    const read = await restarted.get(`/turns/${body.id}`);
    const { sections } = read.body;
    const { tools: toolTokens, system, turn: briefTokens } = body.receipt.spend;
    t.strictSame(
      {
        status,
        unchanged: read.text.startsWith(text.slice(0, -1)),
        order: sections.map(({ id }) => id),
        counts: sections.map(({ usedTokens }) => usedTokens),
        text: [sections[0].text, body.system, body.brief],
        tools: body.tools,
        textTokens: system + briefTokens + 3,
        total: body.receipt.inputTokens,
      },
      {
        status: 201,
        unchanged: true,
        order: ["prompt", "sys.rules", "skill.0", "sys.identity", "sys.time", "user"],
        counts: sections.map((section) => trueCount(section.text)),
        text: [
          policy,
          sections
            .slice(0, -1)
            .map((section) => section.text)
            .join("\n\n"),
          brief,
        ],
        tools: specs,
        textTokens: trueBill([body.system, brief]),
        total: toolTokens + system + briefTokens,
      },
    );
  }
});
