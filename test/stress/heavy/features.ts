import { EMBEDDINGS, SUMMARISE } from "../rig/model.ts";
import { inParallel, listOf, mapOf } from "../rig/random.ts";
import { DEFINITION, toolRound, turn, WIDE } from "./app.ts";

const CLAUDE = { format: "anthropic", model: "claude-sonnet-4-5", layout: "cache" };
const SMALL = { budget: { contextTokens: 32_000 } };
const FOLDING = { ...CLAUDE, ...SMALL, folding: {}, builtins: ["read_result", "search_history"] };
const sessionAt = (session) => `/apps/default/sessions/${session}`;

const rounds = ({ random }, count) =>
  listOf(count, (n) => toolRound(random.prose(300), "find", `c${n}`)).flat();
const picture = (n) => ({ kind: "image", url: `https://example.com/${n}.png`, tokens: 10 });
const tools = ({ random }, count) =>
  listOf(count, (n) => ({ name: `tool${n}`, description: random.prose(40), offer: true }));

async function step({ server }, opening, messages) {
  const { id } = await server.must(...turn(opening));
  return ["POST", `/turns/${id}/steps`, { messages }];
}

/** A session of about a million tokens, under a subject of the same name. */
async function fill({ server, random, size }, name) {
  const messages = random.conversation(size(10_000), 80);
  await server.must("POST", `${sessionAt(name)}/messages`, { subject: name, messages });
  return { session: name, subject: name };
}

async function ask(given, opening, result, name, input) {
  const [, path, body] = await step(given, opening, toolRound(result));
  const handle = /handle=([\w-]+)/.exec(JSON.stringify(await given.server.must("POST", path, body)))?.[1];
  const call = { id: "asked", name, arguments: JSON.stringify({ handle, ...input }) };
  return ["POST", path, { messages: [{ role: "assistant", toolCalls: [call] }] }];
}

async function longLoop(given, steps) {
  const { id } = await given.server.must(...turn(FOLDING));
  for (let n = 0; n < steps; n++) {
    const messages = toolRound(given.random.prose(300), "find", `c${n}`);
    await given.server.must("POST", `/turns/${id}/steps`, { messages });
  }
  return `/turns/${id}`;
}

/** Heavy requests that use folding, recall, chats, catalogues, usage and the providers' caps. See `HEAVY`. */
export const HEAVY_FEATURES = [
  {
    name: "1,000 rounds in a step, folded",
    grows: true,
    prepare: (given) => step(given, FOLDING, rounds(given, given.size(1000))),
  },
  {
    name: "1,000 rounds in a step, with no setting",
    grows: true,
    prepare: (given) => step(given, { ...CLAUDE, ...SMALL }, rounds(given, given.size(1000))),
  },
  {
    name: "A past exchange of 1,000 rounds, cut",
    grows: true,
    prepare: (given) =>
      turn({ ...FOLDING, history: [{ role: "user", content: "Go" }, ...rounds(given, given.size(1000))] }),
  },
  {
    name: "A search of a 1 MB result",
    grows: true,
    prepare: (given) =>
      ask(given, FOLDING, `${given.random.prose(12)}\n`.repeat(given.size(15_000) + 5000), "read_result", {
        query: "e",
      }),
  },
  {
    name: "A turn of 200 steps, read back",
    prepare: async (given) => ["GET", await longLoop(given, given.size(200))],
  },
  {
    name: "A replay of the same",
    prepare: async (given) => ["POST", `${await longLoop(given, given.size(200))}/replay`, { diff: true }],
  },
  {
    name: "1,000 exchanges with an image each",
    grows: true,
    prepare: ({ size }) =>
      turn({
        ...CLAUDE,
        ...WIDE,
        format: "anthropic",
        history: listOf(size(1000), (n) => ({ role: "user", content: "See", attachments: [picture(n)] })),
      }),
  },
  {
    name: "A strict tool with 1,500 fields",
    grows: true,
    prepare({ size }) {
      const properties = mapOf(size(1500), () => ({ type: "string", pattern: "^\\p{Lu}" }));
      const inputSchema = {
        type: "object",
        properties,
        required: Object.keys(properties),
        additionalProperties: false,
      };
      return turn({ ...WIDE, tools: [{ name: "wide", strict: true, inputSchema }] });
    },
  },
  {
    name: "1 MB of parameters and provider tools",
    grows: true,
    prepare({ random, size }) {
      const large = { type: "custom", notes: listOf(size(1000), () => random.prose(80)) };
      return turn({
        ...WIDE,
        parameters: { "openai-chat": large },
        providerTools: { "openai-chat": [large] },
      });
    },
  },
  {
    name: "200 tools on offer",
    grows: true,
    prepare: (given) => turn({ ...CLAUDE, tools: tools(given, given.size(200)) }),
  },
  {
    name: "A catalogue of 2,000 tools, registered",
    prepare({ random, size }) {
      const listed = mapOf(size(2000), () => ({ description: random.prose(40) }));
      return [
        "PUT",
        "/apps/other",
        { ...DEFINITION, tools: listed, agents: { helper: { offerTools: ["*"] } } },
      ];
    },
  },
  {
    name: "Recall from a million tokens",
    grows: true,
    async prepare(given) {
      const { subject } = await fill(given, "recalled");
      return turn({ subject, brief: given.random.prose(20), budget: { recallTokens: 2000 } });
    },
  },
  {
    name: "Recall for a 1 MB brief",
    async prepare(given) {
      const { subject } = await fill(given, "wordy-recall");
      return turn({
        ...WIDE,
        subject,
        brief: given.random.prose(given.size(170_000)),
        budget: { ...WIDE.budget, recallTokens: 2000 },
      });
    },
  },
  {
    name: "A search of a million tokens",
    grows: true,
    prepare: async (given) => [
      "GET",
      `/apps/default/subjects/${(await fill(given, "searched")).subject}/search?q=${encodeURIComponent(given.random.prose(8))}`,
    ],
  },
  {
    name: "A fork of a million tokens",
    grows: true,
    prepare: async (given) => [
      "POST",
      `${sessionAt((await fill(given, "forked")).session)}/forks`,
      { session: "fork" },
    ],
  },
  {
    name: "An edit that replaces a million tokens",
    grows: true,
    async prepare(given) {
      const { id } = await given.server.must(...turn({ ...(await fill(given, "edited")), afterSeq: 2 }));
      return ["POST", `/turns/${id}/finish`, { messages: [{ role: "assistant", content: "Again." }] }];
    },
  },
  {
    name: "A summary request on a million tokens",
    grows: true,
    async prepare(given) {
      const { session } = await fill(given, "summarised");
      const request = { format: "anthropic", model: CLAUDE.model, throughSeq: given.size(10_000) };
      return ["POST", `${sessionAt(session)}/summary/requests`, request];
    },
  },
  {
    name: "A million tokens through the gateway",
    grows: true,
    async prepare({ server, random, size }) {
      await server.must("PUT", "/apps/wide", { agents: { a: { budget: WIDE.budget } } });
      const messages = random.conversation(size(10_000) | 1, 80);
      return ["POST", "/gateway/wide/a/chat/completions", { model: "gpt-4.1", messages, stream: true }];
    },
  },
  {
    name: "A million tokens left to be summarised",
    async prepare(given) {
      const opening = { ...(await fill(given, "long-unsummarised")), ...SMALL, summarise: SUMMARISE };
      const { id } = await given.server.must(...turn(opening));
      return ["POST", `/turns/${id}/finish`, {}];
    },
  },
  {
    name: "Recall by meaning from a million tokens",
    grows: true,
    async prepare(given) {
      const { subject } = await fill(given, "embedded");
      return turn({ subject, embeddings: EMBEDDINGS, budget: { recallTokens: 2000 } });
    },
  },
  {
    name: "Advice on 20 sessions of long loops",
    async prepare(given) {
      await inParallel(given.size(20), 4, async (n) => {
        for (let turns = 0; turns < 5; turns++) {
          const { id } = await given.server.must(
            ...turn({ ...CLAUDE, layout: "system", session: `advised-${n}` }),
          );
          await given.server.must("POST", `/turns/${id}/finish`, { messages: rounds(given, 20) });
        }
      });
      return ["GET", "/apps/default/advice"];
    },
  },
  {
    name: "Usage of 1,000 turns, by session",
    async prepare({ server, size }) {
      await inParallel(size(1000), 16, (n) => server.must(...turn({ ...CLAUDE, session: `used-${n}` })));
      return ["GET", "/apps/default/usage?groupBy=session"];
    },
  },
];
