import { FORMATS, image, LLAMA, MODELS, pdf } from "../../providers/samples.ts";
import { listOf } from "../rig/random.ts";
import { anyJson, anyObject, awkwardText, mutated } from "./awkward.ts";
import { builtinArguments, BUILTINS, LIKELY_SETTINGS, SETTING_SHARES, UNUSUAL_MODELS } from "./settings.ts";

const TOOLS = ["find", "list", "a.b/c"];
const SCHEMAS = [
  { type: "object" },
  { type: "object", required: ["query"], properties: { query: { type: "string" } } },
  { type: "object", properties: { next: { $ref: "#" }, kind: { enum: [1, "a", null] } } },
  { anyOf: [{ $ref: "#/$defs/a" }, { type: "array" }], $defs: { a: { type: ["object", "null"] } } },
];

export function textOf(random) {
  if (random.chance(0.15)) return awkwardText(random);
  const text = random.prose(random.pick([2, 8, 8, 30, 30, 150, 900]));
  return random.chance(0.2) ? awkwardText(random) + text + awkwardText(random) : text;
}

/** A definition that is accepted, so that most requests get past their app. */
export function soundDefinition(random) {
  const plain = () => random.prose(random.pick([3, 40]));
  return {
    ambient: {
      scope: { type: "object", properties: { name: { type: "string" }, secret: {} } },
      private: ["secret"],
      sections: [{ id: "who", text: "{% if scope.secret %}Known: {% endif %}{{ scope.name }}" }],
    },
    state: {
      mood: { render: "{{ value }}" },
      plan: { schema: { type: "string" }, render: "On {{ value }}" },
    },
    tools: {
      find: { description: plain(), inputSchema: random.pick(SCHEMAS.slice(0, 3)), budgetTokens: 60 },
      list: { view: "{{ value | size }} rows" },
      "a.b/c": { when: "scope.name" },
    },
    skills: { research: { description: plain(), instructions: textOf(random) } },
    workspace: { identity: plain(), files: [{ name: "SOUL.md", text: plain() }], memory: plain() },
    agents: {
      helper: {
        prompt: `${plain()} $ARGUMENTS`,
        tools: TOOLS,
        state: ["mood", "plan"],
        offerSkills: ["research"],
      },
      bare: { offerTools: ["*"] },
    },
  };
}

function toolRound(random, world) {
  const toolCalls = listOf(1 + random.below(3), () => ({
    id: random.pick([
      "call_1",
      `call_${random.below(1000)}`,
      `call_${random.below(1000)}`,
      awkwardText(random),
    ]),
    name: random.pick([...TOOLS, "submit_deliverable"]),
    arguments: random.chance(0.8) ? JSON.stringify(anyObject(random)) : textOf(random),
  }));
  const result = () => (random.chance(0.3) ? JSON.stringify(anyJson(random)) : textOf(random));
  // Sent with no result, for the service to answer.
  const builtins = listOf(world && random.chance(0.4) ? 1 : 0, () => ({
    id: "own",
    name: random.pick(BUILTINS),
    arguments: JSON.stringify(builtinArguments(random, world)),
  }));
  const files = () =>
    random.chance(0.08) && { attachments: attachments(random), isError: random.chance(0.3) };
  return [
    { role: "assistant", content: random.pick(["", textOf(random)]), toolCalls: [...toolCalls, ...builtins] },
    ...toolCalls.map(({ id }) => ({ role: "tool", toolCallId: id, content: result(), ...files() })),
  ];
}

/** Exchanges, of which a message is now and then missing. */
function conversation(random) {
  return listOf(random.below(6), () => [
    {
      role: "user",
      content: textOf(random),
      ...(random.chance(0.1) && { attachments: attachments(random) }),
    },
    ...(random.chance(0.4) ? toolRound(random) : []),
    { role: "assistant", content: textOf(random) },
  ])
    .flat()
    .filter(() => random.chance(0.93));
}

const attachments = (random) =>
  listOf(1 + random.below(2), () =>
    random.pick([image, pdf, { kind: "image", url: "https://example.com/a.png" }]),
  );

const schema = (random) =>
  random.chance(0.7) ? random.pick(SCHEMAS) : mutated(random, random.pick(SCHEMAS));

/** The messages of a body that the service wrote earlier. */
function providerMessages(random, { bodies }) {
  const { format, request = {} } = random.pick(bodies) ?? { format: random.pick(FORMATS) };
  const all = (request.messages ?? request.contents ?? request.input ?? []).filter(
    ({ role }) => role !== "system",
  );
  const messages = all.slice(-1 - random.below(6));
  return { format, messages: random.chance(0.4) ? mutated(random, messages) : messages };
}

const oneOf =
  (...choices) =>
  (random) =>
    random.pick(choices);
const recent = (random, all, otherwise) => random.pick(all.slice(-random.pick([1, 2, 8]))) ?? otherwise;
function turnId(random, { turns, closed, path }) {
  const addsToIt = /\/(steps|finish)$/.test(path) && random.chance(0.9);
  return recent(random, addsToIt ? turns.filter((id) => !closed.has(id)) : turns, "none");
}
const time = oneOf("2001-01-01T00:00:00Z", "2999-01-01T00:00:00.5+05:30", "0000-01-01T00:00:00Z");

/** By a field's name, values that make sense there. `world` holds what earlier answers and this request gave. */
export const LIKELY = {
  ...LIKELY_SETTINGS,
  app: oneOf(...Array(12).fill("default"), "other"),
  agent: oneOf("helper", "helper", "bare"),
  version: oneOf("live", "live", "next"),
  baseline: oneOf("live", "next"),
  label: oneOf("next"),
  block: oneOf("mood", "plan"),
  name: oneOf("research", "research", "extra", "more tools", "find"),
  // An id of the service's own differs between twins, so it stands only where it is not kept or counted.
  id(random, world) {
    if (!world.inUrl) return random.word(4);
    return world.path.includes("memory") ? recent(random, world.memories, "none") : turnId(random, world);
  },
  parent: turnId,
  against: turnId,
  cursor: (random, { cursors }) => recent(random, cursors, ""),
  session: (random, { place, path, inUrl }) =>
    path.endsWith("/forks") && !inUrl ? `${place.session}${random.below(4)}` : place.session,
  subject: (_, { place }) => place.subject,
  scope: (random) => ({ name: textOf(random), secret: anyJson(random) }),
  state: (random) => ({ mood: anyJson(random), plan: textOf(random) }),
  value: (random, { path }) =>
    path.endsWith("/feedback") ? random.pick([0, 1, -0.5, 1e300]) : random.pick([textOf, anyJson])(random),
  useSkills: oneOf(["research"]),
  tag: oneOf("a", "a:b"),
  tags: (random) => ({ a: random.pick(["b", awkwardText(random)]) }),
  model: oneOf(...Object.values(MODELS), ...UNUSUAL_MODELS, LLAMA, "gpt-4", "unheard-of"),
  budget: (random) => ({
    contextTokens: random.pick([300, 900, 2000, 3000, 6000]) + random.below(600),
    outputTokens: 100,
    reserveTokens: random.pick([0, 0, 150]),
    recallTokens: random.pick([undefined, 100, 1000]),
    toolTokens: random.pick([undefined, 0, 60]),
  }),
  limit: oneOf(1, 2, 5),
  afterStep: oneOf(0, 0, 1),
  now: oneOf("2026-02-28T23:59:60.5+05:30", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59"),
  since: time,
  until: time,
  timeZone: oneOf("Asia/Tokyo", "America/St_Johns", "utc"),
  attachments,
  history: conversation,
  messages: (random, world) =>
    world.path.startsWith("/turns") ? toolRound(random, world) : conversation(random),
  providerHistory: providerMessages,
  providerMessages,
  request: (random, { bodies }) => random.pick(bodies)?.request ?? {},
  inputSchema: schema,
  schema,
  definition: soundDefinition,
};

/** How often a field is sent, where the usual share would have most requests refused or leave depths unreached. */
export const SHARES = {
  ...SETTING_SHARES,
  brief: 0.97,
  scope: 0.97,
  messages: 0.9,
  agent: 0.7,
  format: 0.7,
  session: 0.7,
  subject: 0.95,
  budget: 0.7,
  definition: 0.9,
  layout: 0.4,
  model: 0.4,
  limit: 0.8,
  usage: 0.3,
  label: 0.7,
  version: 0.04,
  parent: 0.03,
  summary: 0.05,
  providerHistory: 0.08,
  conversation: 0.1,
  cursor: 0.1,
};
