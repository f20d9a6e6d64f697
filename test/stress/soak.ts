// Runs many turns through one server with its default settings, and watches its resident memory.
import { finishCommand, megabytes, newStore, startCommand, startTable, whole } from "./rig/command.ts";
import { EMBEDDINGS, GATEWAY, SUMMARISE } from "./rig/model.ts";
import { inParallel, listOf, Random } from "./rig/random.ts";
import { withServer } from "./rig/server.ts";

const MOST_BYTES = 450e6;
// The last fifth of the run against the fifth before it.
const MOST_RISE = 1.05;
const SAMPLES = 200;
const CALLERS = 32;

const flags = startCommand({ turns: 1_000_000, store: "sqlite", seed: 1, minutes: 120 });
const random = new Random(flags.seed);

const DEFINITION = {
  ambient: {
    scope: { type: "object", properties: { name: { type: "string" } } },
    sections: [{ id: "identity", text: "You are helping {{ scope.name }}." }],
  },
  state: { profile: { render: "Answer in this style: {{ value }}" } },
  tools: { find: { description: "Find notes.", inputSchema: { type: "object" } } },
  agents: { helper: { prompt: random.prose(150), tools: ["find"], state: ["profile"] } },
};
const TARGETS = [
  {},
  { format: "messages" },
  { format: "openai-chat", model: "gpt-4o" },
  { format: "openai-chat", model: "gpt-4-turbo", layout: "cache" },
  { format: "openai-responses", model: "gpt-5" },
  { format: "anthropic", model: "claude-sonnet-4-5", layout: "cache" },
  {
    format: "anthropic",
    model: "claude-opus-5",
    layout: "cache",
    folding: { keepCalls: 1, afterTokens: 100 },
    builtins: ["read_result"],
  },
  { format: "openai-chat", model: "gpt-4o", budget: { recallTokens: 500 } },
  { format: "openai-chat", model: "gpt-4o", budget: { recallTokens: 500 }, embeddings: EMBEDDINGS },
  { layout: "cache", memoryWindow: 8, summarise: SUMMARISE },
  { format: "gemini", model: "gemini-2.5-pro" },
  { format: "bedrock", model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" },
];

/** Conversations begin and end all through the run, so that every cache keeps meeting new keys. */
let conversations = 0;
const live = listOf(500, newConversation);

function newConversation() {
  const id = conversations++;
  const place = random.pick([
    { session: `s${id}`, subject: `u${id}` },
    { session: `s${id}` },
    { history: [] },
    {},
  ]);
  const fields = { agent: "helper", scope: { name: random.word(8) }, ...place, ...random.pick(TARGETS) };
  return { fields, turnsLeft: 1 + random.below(16), chat: random.chance(0.1) && [] };
}

async function takeTurn(server) {
  const slot = random.below(live.length);
  const { fields, chat } = live[slot];
  if (--live[slot].turnsLeft === 0) live[slot] = newConversation();
  const post = (path, body) => server.must("POST", path, body);
  const brief = random.prose(5 + random.below(40));
  const reply = { role: "assistant", content: random.prose(10 + random.below(80)) };
  if (chat) {
    const messages = [...chat, { role: "user", content: brief }];
    chat.push(messages.at(-1), reply);
    const headers = { "mullion-scope": JSON.stringify(fields.scope), "mullion-session": fields.session };
    const body = { model: "gpt-4o", messages, stream: random.chance(0.7) };
    return server.must("POST", GATEWAY, body, headers);
  }

  if (fields.subject && random.chance(0.1))
    await post(`/apps/default/subjects/${fields.subject}/memory`, { text: random.prose(15) });
  const { id } = await post("/turns", {
    ...fields,
    brief,
    ...(random.chance(0.1) && {
      documents: [{ text: random.prose(300) }],
      state: { profile: random.prose(4) },
    }),
    ...(random.chance(0.02) && {
      tools: [{ name: random.word(8), description: random.prose(20), offer: random.chance(0.5) }],
    }),
  });
  for (let steps = random.chance(0.05) ? 1 + random.below(6) : 0; steps > 0; steps--) {
    const call = { role: "assistant", toolCalls: [{ id: "call", name: "find", arguments: "{}" }] };
    const result = { role: "tool", toolCallId: "call", content: random.prose(200) };
    await post(`/turns/${id}/steps`, { messages: [call, result] });
  }
  if (fields.session) await post(`/turns/${id}/finish`, { messages: [reply] });
  fields.history?.push({ role: "user", content: brief }, reply);
  if (random.chance(0.005)) await server.must("GET", `/turns/${id}`);
  if (random.chance(0.02)) await post(`/turns/${id}/feedback`, { name: "thumbs", value: random.below(2) });
  if (random.chance(0.0005)) await server.must("GET", "/apps/default/usage?groupBy=model");
  if (random.chance(0.00005)) await server.must("GET", "/apps/default/advice");
  if (fields.subject && random.chance(0.02)) {
    await server.must("GET", `/apps/default/subjects/${fields.subject}/search?q=${random.word(5)}`);
    await post(`/apps/default/sessions/${fields.session}/forks`, { session: `fork-${id}` });
  }
}

const samples = [];
await withServer({ db: await newStore(flags.store) }, async (server) => {
  await server.must("PUT", "/apps/default", DEFINITION);
  const row = startTable(["Turns", "Resident", "Peak", "Heap", "Turns a second"], 9);
  const batch = Math.ceil(flags.turns / SAMPLES);
  const started = performance.now();
  while (samples.length < SAMPLES) {
    await inParallel(batch, CALLERS, () => takeTurn(server));
    const usage = await server.usage();
    const turns = batch * samples.push(usage);
    const rate = whole((1000 * turns) / (performance.now() - started));
    if (samples.length % (SAMPLES / 20) === 0)
      row(whole(turns), megabytes(usage.rss), megabytes(usage.peakRss), megabytes(usage.heapUsed), rate);
  }
});

const fifth = SAMPLES / 5;
const meanOf = (some) => some.reduce((sum, { rss }) => sum + rss, 0) / some.length;
const [before, last] = [meanOf(samples.slice(-2 * fifth, -fifth)), meanOf(samples.slice(-fifth))];
const { peakRss } = samples.at(-1);
const levels = `${megabytes(before)}, then ${megabytes(last)}`;
console.log(`\nPeak ${megabytes(peakRss)}. The means of the last two fifths: ${levels}.`);
finishCommand([
  ...(peakRss > MOST_BYTES ? [`Resident memory reached ${megabytes(peakRss)}`] : []),
  ...(last > before * MOST_RISE ? [`Resident memory was still rising: ${levels}`] : []),
]);
