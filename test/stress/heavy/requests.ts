import { inParallel, listOf, mapOf } from "../rig/random.ts";
import { DEFINITION, DOUBLING, toolRound, turn, WIDE } from "./app.ts";
import { HEAVY_FEATURES } from "./features.ts";

const MILLION = 1_000_000;
// A message of 80 words has about 100 tokens.
const history = ({ random, size }) => random.conversation(size(10_000), 80);
const word = ({ random, size }) => random.word(size(MILLION));
const rows = ({ random, size }) =>
  JSON.stringify({ rows: listOf(size(16_000), (id) => ({ id, text: random.prose(17) })) });
const fields = (count) => ({ type: "object", properties: mapOf(count, () => ({ type: "string" })) });
const register = (definition) => ["PUT", "/apps/other", definition];
const messagesOf = (session) => `/apps/default/sessions/${session}/messages`;

async function step({ server }, messages, opening = {}) {
  const { id } = await server.must(...turn({ format: "anthropic", ...opening }));
  return ["POST", `/turns/${id}/steps`, { messages }];
}

async function recordTurns({ server, random }, count, subject) {
  await inParallel(count, 16, (index) =>
    server.must(...turn({ subject, session: `${subject}-${index % 50}`, brief: random.prose(300) })),
  );
}

async function fillSubject(given, subject) {
  await given.server.must("POST", messagesOf(subject), { subject, messages: history(given) });
  await recordTurns(given, given.size(1000), subject);
  return `/apps/default/subjects/${subject}`;
}

async function longTurn(given, session) {
  await given.server.must("POST", messagesOf(session), { messages: history(given) });
  return turn({ ...WIDE, session });
}

/**
 * Requests that cost far more than most. `prepare({server, random, size})` answers `[method, path, body]`, and
 * `size(n)` scales a usual amount. One is served unless it has an `outcome`. One that `grows` is also tried at
 * ten times its size. Where `atOnce` is set, so many are sent together.
 */
export const HEAVY = [
  {
    name: "A 1 MB word as the brief",
    grows: true,
    prepare: (given) => turn({ ...WIDE, brief: word(given) }),
  },
  { name: "Eight of those at once", atOnce: 8, prepare: (given) => turn({ ...WIDE, brief: word(given) }) },
  { name: "A 1 MB word as a document", prepare: (given) => turn({ documents: [{ text: word(given) }] }) },
  { name: "A 1 MB word as a tool result", prepare: (given) => step(given, toolRound(word(given))) },
  { name: "A 1 MB word in the scope", prepare: (given) => turn({ scope: { name: word(given) } }) },
  {
    name: "A 1 MB word as memory",
    async prepare(given) {
      await given.server.must("POST", "/apps/default/subjects/wordy/memory", { text: word(given) });
      return turn({ subject: "wordy" });
    },
  },
  {
    name: "1 MB of one letter, space and accent",
    prepare: ({ size }) =>
      turn({
        ...WIDE,
        brief: "a".repeat(size(MILLION)),
        args: " ".repeat(size(MILLION)),
        scope: { name: `e${"\u0301".repeat(size(MILLION / 2))}` },
      }),
  },
  {
    name: "The first turn in a second encoding",
    prepare: () => turn({ format: "openai-chat", model: "gpt-4-turbo" }),
  },
  {
    name: "A costly pattern",
    outcome: "ambient-invalid",
    prepare: () => turn({ scope: { code: `${"a".repeat(5000)}!` } }),
  },
  {
    name: "A costly pattern that looks ahead",
    outcome: "ambient-invalid",
    prepare: () => turn({ scope: { ahead: `${"a".repeat(5000)}!` } }),
  },
  {
    name: "5,000 objects that must differ",
    prepare: ({ size }) => turn({ scope: { set: listOf(size(5000), (id) => ({ id })) } }),
  },
  {
    name: "A looping template",
    outcome: "render-failed",
    prepare: () => turn({ scope: { rounds: listOf(5000, Number) } }),
  },
  {
    name: "A registration with 300 fields in scope",
    prepare: ({ size }) => register({ ambient: { scope: fields(size(300)) } }),
  },
  {
    name: "A registration with 19,000 fields in scope",
    outcome: "definition-invalid",
    prepare: () => register({ ambient: { scope: fields(19_000) } }),
  },
  {
    name: "A deliverable with 19,000 fields",
    outcome: "request-invalid",
    prepare: () => turn({ deliverable: { description: "All.", schema: fields(19_000) } }),
  },
  {
    name: "A registration with doubling references",
    outcome: "definition-invalid",
    prepare: () => register({ ambient: { scope: DOUBLING } }),
  },
  {
    name: "A registration of 200 tools and skills",
    grows: true,
    prepare: ({ random, size }) =>
      register({
        tools: mapOf(size(200), () => ({ description: random.prose(50), inputSchema: fields(20) })),
        skills: mapOf(size(200), () => ({ instructions: random.prose(800) })),
      }),
  },
  {
    name: "An import of 100,000 messages",
    prepare: ({ random, size }) => [
      "POST",
      messagesOf("huge"),
      { messages: random.conversation(size(100_000), 40) },
    ],
  },
  {
    name: "A million tokens added to a session",
    async prepare(given) {
      await given.server.must("POST", messagesOf("grown"), { messages: toolRound("Nothing.") });
      return ["POST", messagesOf("grown"), { messages: history(given) }];
    },
  },
  {
    name: "An import of a million tokens",
    grows: true,
    prepare: (given) => ["POST", messagesOf("import"), { messages: history(given) }],
  },
  {
    name: "Eight such imports at once",
    atOnce: 8,
    prepare: (given) => ["POST", messagesOf(given.random.word(8)), { messages: history(given) }],
  },
  {
    name: "A million tokens, held",
    grows: true,
    prepare: (given) => turn({ ...WIDE, history: history(given) }),
  },
  {
    name: "A million tokens, held, as a transcript",
    grows: true,
    prepare: (given) => turn({ budget: WIDE.budget, history: history(given) }),
  },
  {
    name: "A million tokens, held, cache layout",
    grows: true,
    prepare: (given) =>
      turn({
        format: "gemini",
        layout: "cache",
        providerHistory: { format: "anthropic", messages: history(given) },
      }),
  },
  { name: "A million tokens, stored", grows: true, prepare: (given) => longTurn(given, "stored") },
  {
    name: "A million tokens, read back",
    grows: true,
    prepare: async (given) => [
      "GET",
      `/turns/${(await given.server.must(...(await longTurn(given, "read")))).id}`,
    ],
  },
  {
    name: "A million tokens, a step",
    prepare: (given) => step(given, toolRound("Nothing."), { ...WIDE, history: history(given) }),
  },
  {
    name: "A million tokens, stored, a step",
    async prepare(given) {
      const [, , opening] = await longTurn(given, "stepped");
      return step(given, toolRound("Nothing."), { ...opening, format: undefined });
    },
  },
  {
    name: "A million tokens, at a finish",
    async prepare(given) {
      const { id } = await given.server.must(...turn({ session: "finished" }));
      const messages = history(given).map(({ content }) => ({ role: "assistant", content }));
      return ["POST", `/turns/${id}/finish`, { messages }];
    },
  },
  {
    name: "A million tokens, a turn deleted",
    async prepare(given) {
      const { id } = await given.server.must(...turn({ ...WIDE, session: "swept", history: history(given) }));
      return ["DELETE", `/turns/${id}`];
    },
  },
  {
    name: "A turn on 100,000 one-word messages",
    async prepare({ server, random, size }) {
      await server.must("POST", messagesOf("terse"), { messages: random.conversation(size(100_000), 1) });
      return turn({ session: "terse", format: "openai-chat" });
    },
  },
  {
    name: "A session of 100,000 messages deleted",
    prepare: async (given) => {
      await given.server.must("POST", messagesOf("deleted"), {
        messages: given.random.conversation(given.size(100_000), 1),
      });
      return ["DELETE", "/apps/default/sessions/deleted"];
    },
  },
  {
    name: "A million tokens, counted",
    grows: true,
    prepare: (given) => ["POST", "/tokens", { format: "openai-chat", request: { messages: history(given) } }],
  },
  { name: "A 2 MB tool result", grows: true, prepare: (given) => step(given, toolRound(rows(given))) },
  { name: "A 2 MB tool result with a view", prepare: (given) => step(given, toolRound(rows(given), "list")) },
  {
    name: "A step of 1,000 calls",
    grows: true,
    prepare: (given) =>
      step(
        given,
        listOf(given.size(1000), (index) => toolRound(given.random.prose(200), "find", `c${index}`)).flat(),
        { budget: { contextTokens: 8000 + given.size(120_000) } },
      ),
  },
  {
    name: "200 documents and 100 tools",
    grows: true,
    prepare: ({ random, size }) =>
      turn({
        ...WIDE,
        format: "anthropic",
        documents: listOf(size(200), () => ({ text: random.prose(500) })),
        tools: listOf(size(100), (index) => ({ name: `t${index}`, inputSchema: fields(20) })),
      }),
  },
  {
    name: "A 2 MB file",
    grows: true,
    prepare: ({ size }) => {
      const data = Buffer.from("%PDF-1.7 ".padEnd(size(2 * MILLION), "stream ")).toString("base64");
      return turn({ ...WIDE, attachments: [{ kind: "file", mediaType: "application/pdf", data }] });
    },
  },
  {
    name: "1,000 memory entries",
    grows: true,
    async prepare({ server, random, size }) {
      await inParallel(size(1000), 16, () =>
        server.must("POST", "/apps/default/subjects/mindful/memory", { text: random.prose(30) }),
      );
      return turn({ subject: "mindful" });
    },
  },
  {
    name: "A diff of two 1 MB briefs",
    grows: true,
    async prepare({ server, random, size }) {
      const open = async () =>
        (await server.must(...turn({ ...WIDE, brief: random.prose(size(170_000)) }))).id;
      return ["GET", `/turns/${await open()}/diff?against=${await open()}`];
    },
  },
  {
    name: "A replay of 1,000 turns",
    async prepare(given) {
      const limit = Math.min(given.size(1000), 1000);
      await recordTurns(given, limit, "replayed");
      const definition = { ...DEFINITION, workspace: { identity: "You are new." } };
      return ["POST", "/apps/default/replays", { definition, limit }];
    },
  },
  {
    name: "An export of a million tokens, 1,000 turns",
    prepare: async (given) => ["GET", await fillSubject(given, "exported")],
  },
  {
    name: "An erasure of the same",
    grows: true,
    prepare: async (given) => ["DELETE", await fillSubject(given, "erased")],
  },
  ...HEAVY_FEATURES,
];

export const sizedBy = (factor) => (usual) => Math.max(1, Math.round(usual * factor));
