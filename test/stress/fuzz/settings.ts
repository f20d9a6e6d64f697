import { EMBEDDINGS, SUMMARISE } from "../rig/model.ts";
import { listOf } from "../rig/random.ts";
import { awkwardText } from "./awkward.ts";

export const BUILTINS = ["read_result", "read_skill", "search_history", "find_tools"];

/** Models whose rules differ from their format's. */
export const UNUSUAL_MODELS = [
  "gpt-5.6",
  "claude-fable-5-1",
  "mistral-large-latest",
  "deepseek-reasoner",
  "us.amazon.nova-pro-v1:0",
];

const handle = (random, { handles }) => random.pick(handles.slice(-8)) ?? "none";
const seq = (random) => random.pick([0, 1, 2, 2, 4, 6, 11]);

/** Arguments that some built-in takes. */
export function builtinArguments(random, world) {
  const query = random.chance(0.8) ? random.prose(2) : awkwardText(random);
  return random.pick([
    { handle: handle(random, world), offset: random.pick([undefined, 0, 7, 1e6]) },
    { handle: handle(random, world), query },
    { name: "research" },
    { query },
  ]);
}

/** As `LIKELY`, for the settings and routes of long loops, chats, recall and usage. */
export const LIKELY_SETTINGS = {
  folding: (random) => random.pick([{}, { keepCalls: random.below(3), afterTokens: random.pick([0, 50]) }]),
  builtins: (random) => BUILTINS.filter(() => random.chance(0.7)),
  toolChoice: (random) =>
    random.pick([{ mode: "auto" }, { mode: "none" }, { mode: "required" }, { mode: "tool", name: "find" }]),
  offerTools: (random) => listOf(1 + random.below(2), () => random.pick(["*", "fi*", "list"])),
  // Twins would do this background work at different moments, and so answer differently.
  summarise: (_, { isAlone }) => ({ ...SUMMARISE, upstream: isAlone ? "openai" : "none" }),
  embeddings: (_, { isAlone }) => ({ ...EMBEDDINGS, upstream: isAlone ? "openai" : "none" }),
  handle,
  afterSeq: seq,
  throughSeq: seq,
  step: (random) => random.below(3),
  againstStep: (random) => random.below(3),
  basedOn: (random, { basedOn }) => basedOn.at(-1) ?? awkwardText(random),
  q: (random) => random.prose(1 + random.below(3)),
  groupBy: (random) => random.pick(["agent", "model", "version", "day", "subject", "session", "tag:a"]),
};

export const SETTING_SHARES = {
  folding: 0.4,
  builtins: 0.5,
  toolChoice: 0.08,
  parameters: 0.04,
  providerTools: 0.04,
  afterSeq: 0.06,
  summarise: 0.1,
  embeddings: 0.15,
  upstream: 0.01,
  afterStep: 0.05,
};
