import assert from "node:assert/strict";
import t from "tap";
import { needsData, readData } from "../support/needs.js";
import { trueCount } from "../support/oracle.js";
import { limit, startApp } from "../support/turns.js";

const inOpenAiForm = (messages) => ({ format: "openai-chat", messages });

/** What matters of an OpenAI message, in our own shape. */
const neutral = ({ role, content, name, tool_calls: calls, tool_call_id: toolCallId }) => ({
  role,
  content: content ?? "",
  ...(name && { name }),
  ...(calls?.length && {
    toolCalls: calls.map(({ id, function: f }) => ({ id, name: f.name, arguments: f.arguments })),
  }),
  ...(toolCallId && { toolCallId }),
});

function checkWindow({ request, receipt }, tokens, soFar, brief) {
  const sent = request.messages.slice(1);
  assert.equal(receipt.limitTokens, tokens);
  assert.ok(receipt.maxInputTokens <= tokens);
  const texts = request.messages.flatMap(({ content, tool_calls: calls = [] }) => [
    content ?? "",
    ...calls.map((call) => call.function.arguments),
  ]);
  assert.ok(texts.reduce((sum, text) => sum + countOnce(text), 0) < receipt.inputTokens);

  // No gap: the window is the end of the conversation, from where the receipt says.
  const expected = soFar.slice(receipt.history.dropped);
  assert.deepEqual(
    sent.map(({ role }) => role),
    expected.map(({ role }) => role),
  );
  assert.ok(receipt.history.dropped === 0 || sent[0].role === "user");
  const cuts = receipt.repairs.filter(({ code }) => code === "result-cut" || code === "text-cut");
  const cut = new Set(cuts.map(({ seq }) => seq));
  sent.forEach(({ content }, n) => {
    if (cut.has(receipt.history.dropped + n + 1)) assert.match(content, /\[cut\]$/);
    else if (expected[n].content) assert.equal(content, expected[n].content);
  });
  assert.equal(sent.findLast(({ role }) => role === "user").content, brief);

  const ids = sent.flatMap(({ tool_calls: calls = [] }) => calls.map(({ id }) => id));
  assert.equal(new Set(ids).size, ids.length);
  assert.deepEqual(
    sent.filter(({ role }) => role === "tool").map((message) => message.tool_call_id),
    ids,
  );
}

const counts = new Map();
const countOnce = (text) => counts.get(text) ?? counts.set(text, trueCount(text)).get(text);

async function replay(app, session, messages, tokens) {
  const seen = { dropped: 0, windows: 0 };
  let at = messages.findIndex(({ role }) => role === "user");
  if (at > 0)
    await app.ok("POST", `/apps/default/sessions/${session}/messages`, {
      providerMessages: inOpenAiForm(messages.slice(0, at)),
    });
  while (at < messages.length) {
    const brief = messages[at].content;
    const check = (window) => {
      checkWindow(window, tokens, messages.slice(0, at), brief);
      seen.windows++;
      if (window.receipt.history.dropped > 0) seen.dropped++;
    };
    const turn = await app.open({ agent: "support", session, brief, budget: limit(tokens) });
    let from = ++at;
    check(turn);
    while (at < messages.length && messages[at].role !== "user") {
      if (messages[at++].role !== "tool" || messages[at]?.role === "tool") continue;
      check(await app.step(turn, undefined, { providerMessages: inOpenAiForm(messages.slice(from, at)) }));
      from = at;
    }
    await app.finish(turn, undefined, { providerMessages: inOpenAiForm(messages.slice(from, at)) });
  }
  assert.deepEqual(await app.stored(session), messages.map(neutral));
  return seen;
}

for (const name of ["airline", "retail"]) {
  t.test(`replays the ${name} conversations turn by turn`, needsData(), async (t) => {
    const { policy, tools, conversations } = readData(`conversations/${name}.json`);
    const app = await startApp(t, {
      tools: Object.fromEntries(
        tools.map(({ function: f }) => [f.name, { description: f.description, inputSchema: f.parameters }]),
      ),
      agents: {
        support: {
          prompt: policy,
          tools: tools.map((tool) => tool.function.name),
          format: "openai-chat",
          model: "gpt-4o",
        },
      },
    });
    t.equal(conversations.length, 40);
    for (const tokens of [6000, 8000, 128_000]) {
      const seen = [];
      for (const [n, messages] of conversations.entries())
        seen.push(await replay(app, `${tokens}-${n}`, messages, tokens));
      const total = (key) => seen.reduce((sum, counted) => sum + counted[key], 0);
      t.equal(
        total("dropped") > 0,
        tokens < 128_000,
        `${tokens} tokens: ${total("dropped")} of ${total("windows")} windows dropped history`,
      );
    }
  });
}
