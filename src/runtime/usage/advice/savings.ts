import { figure } from "../../../core/defect.js";
import { kindOf } from "../../../core/section-kinds.js";
import { type Evidence, type Finding, savingOf, sent, type TriedWindow, uncached } from "./trial.js";

type Saving = ReturnType<typeof savingOf>;

function found(code: string, saving: Saving, say: (percent: string) => string, names?: string[]): Finding[] {
  if (!saving) return [];
  const { percent, ...saved } = saving;
  return [{ code, message: say(percent), ...saved, names }];
}

export async function cacheLayout({ plan, windows, under }: Evidence): Promise<Finding[]> {
  if (plan.target.layout === "cache") return [];
  const saving = savingOf(windows, await under({ settings: { layout: "cache" } }), uncached);
  return found(
    "cache-layout",
    saving,
    (percent) =>
      `Set layout: cache. The provider could then read ${percent} of what is now paid in full from its cache.`,
  );
}

export async function folding({ plan, windows, called, under }: Evidence): Promise<Finding[]> {
  if (plan.settings.folding || called.size === 0) return [];
  const saving = savingOf(windows, await under({ settings: { folding: {} } }), sent);
  return found(
    "folding",
    saving,
    (percent) =>
      `Set folding: {}. Old tool results make up ${percent} of the input. With builtins: [read_result], the model can still read them.`,
  );
}

// Fewer turns say too little of which tools are needed.
const TURNS_TO_JUDGE_TOOLS = 10;
const NAMES_SHOWN = 12;

export async function unusedTools({ windows, tools, called, turns, under }: Evidence): Promise<Finding[]> {
  const unused = tools.filter((name) => !called.has(name));
  if (turns < TURNS_TO_JUDGE_TOOLS || unused.length === 0) return [];
  const more = unused.length > NAMES_SHOWN ? ` and ${figure(unused.length - NAMES_SHOWN)} more` : "";
  return found(
    "tools-unused",
    savingOf(windows, await under({ withoutTools: unused }), sent),
    (percent) =>
      `No call went to ${unused.slice(0, NAMES_SHOWN).join(", ")}${more}. Taking them out of tools saves ${percent} of the input. ` +
      "In offerTools they are loaded only where they bear on the brief.",
    unused,
  );
}

const OF_THE_SCOPE =
  "Keep what varies out of its template, or move that to a state block, which follows the history.";
const OF_THE_SKILLS = "Give each turn of a session the same useSkills and skillInstructions.";

/** By kind of section. What else breaks the cache (an eviction, a summary, a batch of folding) is meant to. */
const TO_HOLD_STILL: Readonly<Record<string, string>> = {
  tools: "Give each turn of a session the same tools, in the same order.",
  prompt: "Keep args out of the prompt: send what varies in the brief, or as a state block.",
  client: "Send what varies in the user's message, not in the system text.",
  "sys.*": OF_THE_SCOPE,
  "skill.*": OF_THE_SKILLS,
  "skills.extra": OF_THE_SKILLS,
  "skills.catalog": "Raise budget.skillTokens, so that the same skills are always listed.",
  delivery: "Give each turn of a session the same deliverable.",
};

/** No setting can be tried here, so the saving is what would have repeated had the section held still. */
export function brokenCache({ plan, windows }: Evidence): Finding[] {
  if (plan.target.layout !== "cache") return [];
  const causes = new Set(windows.flatMap(({ receipt }) => receipt.cache.brokenBy ?? []));
  return [...causes].flatMap((cause) => {
    const remedy = TO_HOLD_STILL[cause] ?? TO_HOLD_STILL[kindOf(cause)];
    if (!remedy) return [];
    const isBroken = ({ receipt }: TriedWindow): boolean => receipt.cache.brokenBy === cause;
    const mended = windows.map((window) => (isBroken(window) ? heldStill(window) : window));
    const times = figure(windows.filter(isBroken).length);
    const say = (percent: string): string =>
      `"${cause}" broke the cache in ${times} windows, which makes ${percent} of what is paid in full. ${remedy}`;
    return found("cache-broken", savingOf(windows, mended, uncached), say, [cause]);
  });
}

function heldStill(window: TriedWindow): TriedWindow {
  const { receipt, before } = window;
  const { tools, system } = receipt.spend;
  const history = Math.min(before?.spend.history ?? 0, receipt.spend.history);
  return {
    ...window,
    receipt: { ...receipt, cache: { reusedTokens: tools + system + history, brokenBy: null } },
  };
}
