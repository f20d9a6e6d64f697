// Mullion against a real model behind a server that we did not write: npm run test:live
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import t from "tap";
import { createRuntime } from "../../src/index.js";
import { readData } from "../support/needs.js";
import { startLlama } from "./llama-server.js";

t.setTimeout(0);

const CONTEXT_TOKENS = Number(process.env.LIVE_CONTEXT ?? 640);
const OUTPUT_TOKENS = 16;
const TURNS = Number(process.env.LIVE_TURNS ?? 12);
const model = "local-model";

const url = await startLlama(t, CONTEXT_TOKENS);
const llama = new OpenAI({ baseURL: url, apiKey: "none", maxRetries: 0 });

/** Real support conversations, one after another, as each question and the last answer to it. */
const exchanges = readData("conversations/airline.json")
  .conversations.flat()
  .reduce((all, { role, content }) => {
    if (role === "user") all.push({ brief: content });
    else if (role === "assistant" && content) all.at(-1).answer = content;
    return all;
  }, [])
  .filter(({ answer }) => answer)
  .slice(0, TURNS);

async function start(t, defaults, server = { url, contextTokens: CONTEXT_TOKENS }) {
  const mullion = await createRuntime({
    upstreams: { local: { url: server.url } },
    defaults: { format: "openai-chat", model, ...defaults },
    models: { [model]: { contextTokens: server.contextTokens } },
    agents: {
      support: {
        prompt: "You help an airline's customers.",
        budget: { contextTokens: CONTEXT_TOKENS, outputTokens: OUTPUT_TOKENS, summaryTokens: 60 },
      },
    },
  });
  t.teardown(() => mullion.close());
  return mullion;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const figures = {};
t.teardown(() => console.error(figures));

for (const layout of ["system", "cache"]) {
  await t.test(`every window of the ${layout} layout is taken, and counted within its margin`, async (t) => {
    const mullion = await start(t, { layout });
    const calls = [];
    for (const [minute, { brief, answer }] of exchanges.entries()) {
      const now = new Date(Date.UTC(2026, 0, 1, 9, minute)).toISOString();
      const { id, request, receipt } = await mullion.turn({ agent: "support", session: "s", brief, now });
      const { usage } = await llama.chat.completions.create(request);
      const [billed, cached] = [usage.prompt_tokens, usage.prompt_tokens_details?.cached_tokens];
      t.ok(billed <= receipt.maxInputTokens, `${billed} tokens, of at most ${receipt.maxInputTokens}`);
      calls.push({ billed, cached, ...receipt });
      await mullion.finish(id, {
        messages: [{ role: "assistant", content: answer }],
        usage: { inputTokens: billed },
      });
    }
    t.ok(calls.at(-1).history.dropped > 0, "the conversation outgrew the window");

    const later = calls.slice(TURNS / 2);
    const errorOf = (countOf) =>
      sum(later.map((call) => Math.abs(countOf(call) / call.billed - 1))) / later.length;
    const [before, after] = [
      errorOf((call) => call.inputTokens / call.calibration),
      errorOf((call) => call.inputTokens),
    ];
    t.ok(after < Math.max(before, 0.03), "calibration brings the counts nearer");
    const reported =
      sum(calls.slice(1).map(({ cached }) => cached)) / sum(calls.slice(1).map(({ billed }) => billed));
    const reused =
      sum(calls.map(({ cache }) => cache.reusedTokens)) / sum(calls.slice(1).map((call) => call.inputTokens));
    if (!Number.isNaN(reported))
      t.ok(reused < reported + 0.05, "the receipts claim no more reuse than there was");
    figures[layout] = {
      "count error before calibration": percent(before),
      "after it": percent(after),
      "reused by the receipts": percent(reused),
      "cached by the server": percent(reported),
      "fullest window": percent(
        Math.max(...calls.map(({ billed }) => billed)) / (CONTEXT_TOKENS - OUTPUT_TOKENS),
      ),
    };
  });
}

await t.test(
  "the gateway streams a conversation that the server refuses when it is sent directly",
  async (t) => {
    const mullion = await start(t, { layout: "cache", upstream: "local" });
    const { url: base } = await mullion.listen({ port: 0 });
    const gateway = new OpenAI({ baseURL: `${base}/gateway/default/support`, apiKey: "none", maxRetries: 0 });
    const messages = [];
    for (const { brief, answer } of exchanges) {
      messages.push({ role: "user", content: brief });
      const body = {
        model,
        messages,
        max_tokens: OUTPUT_TOKENS,
        stream: true,
        stream_options: { include_usage: true },
      };
      const { data: stream, response } = await gateway.chat.completions.create(body).withResponse();
      let [text, billed] = ["", 0];
      for await (const { choices, usage } of stream)
        [text, billed] = [text + (choices[0]?.delta.content ?? ""), usage?.prompt_tokens];
      const { finish } = await mullion.getTurn(response.headers.get("mullion-turn"));
      t.match(finish, { messages: [{ content: text }], usage: { inputTokens: billed } });
      messages.push({ role: "assistant", content: answer });
    }
    await t.rejects(llama.chat.completions.create({ model, messages: messages.slice(0, -1) }), /context/);
  },
);

await t.test("a summary is written in the background, and used", async (t) => {
  // The request for a summary holds the history and its own instructions, so it needs a larger window.
  const server = { url: await startLlama(t, 2 * CONTEXT_TOKENS), contextTokens: 2 * CONTEXT_TOKENS };
  const mullion = await start(t, { summarise: { upstream: "local", format: "openai-chat", model } }, server);
  const open = (brief) => mullion.turn({ agent: "support", session: "s", brief });
  for (const { brief, answer } of exchanges.slice(0, TURNS / 2))
    await mullion.finish((await open(brief)).id, { messages: [{ role: "assistant", content: answer }] });
  let turn = await open("Where was I flying to?");
  for (; !turn.receipt.history.summarised; turn = await open("Where was I flying to?")) {
    const failure = turn.receipt.warnings.find(({ code }) => code === "summary-failed");
    if (failure) throw new Error(failure.message);
    await sleep(1000);
  }
  const { summary } = await mullion.getSession("s");
  t.ok(turn.system.includes(summary.text.slice(0, 40)), summary.text);
  t.ok((await llama.chat.completions.create(turn.request)).choices[0].message.content);
  figures.summary = summary.text;
});
