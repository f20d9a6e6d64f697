import type { Agent, Workspace } from "../../core/definition.js";
import type { MemoryEntry } from "../../core/memory.js";
import { type Entry, textOf } from "../../search/catalogue-index.js";
import { keyOf } from "../../search/meaning.js";
import type { MessageIndex } from "../../search/message-index.js";
import { keyOfEntry } from "../../search/relevance.js";
import { keyOfScope } from "../../store/search/index.js";
import type { StoredSubject } from "../../store/store.js";
import type { Plan, Version } from "../../window/plan.js";
import type { Owner } from "../caches.js";
import type { Searcher } from "../recall/read-index.js";
import { readMessages } from "../recall/read-messages.js";
import type { Runtime } from "../runtime.js";
import { sharedMemoryOf, type SubjectEntries } from "../sources/subject-entries.js";

/** Texts that are ranked together, and whose vectors are kept together. */
export interface Corpus {
  readonly owner: Owner;
  /** Among the app's. */
  readonly name: string;
  readonly keys: readonly number[];
  /** The keys that a ranking knows its texts by, where those are others. */
  readonly rankedAs?: readonly number[];
  /** For a subject's memory. */
  readonly subject?: StoredSubject;
  /** The texts at some places in `keys`, but for those that are gone. */
  read(places: readonly number[]): Promise<{ key: number; text: string; sessionId?: string }[]>;
}

/** What was said. A result is never embedded: a later version's view may hide more of it. */
export function messagesOf(
  runtime: Runtime,
  searcher: Searcher,
  index: MessageIndex,
  within: Uint8Array,
): Corpus {
  const { app, subject, session } = searcher;
  const [numbers, keys]: [number[], number[]] = [[], []];
  for (let message = 0; message < within.length; message++)
    if (within[message] && index.says(message))
      keys[numbers.push(message) - 1] = index.keys[message] as number;
  return {
    owner: subject === undefined ? { app, session } : { app, subject },
    name: keyOfScope(searcher),
    keys,
    async read(places) {
      const wanted = places.map((place) => numbers[place] as number);
      return Array.from(
        await readMessages(runtime, searcher, index, wanted),
        ([number, { name, content }]) => ({
          key: index.keys[number] as number,
          text: name ? `${name}: ${content}` : content,
          sessionId: index.placeOf(number).run.sessionId,
        }),
      );
    },
  };
}

export function memoryOf({ app, subject }: Owner, entries: SubjectEntries): Corpus {
  return {
    owner: { app, subject },
    name: entries.subject?.id ?? "",
    subject: entries.subject,
    ...ofEntries(entries.memory),
  };
}

export function appMemoryOf(app: string, workspace: Workspace): Corpus {
  return { owner: { app }, name: "memory", ...ofEntries(sharedMemoryOf(workspace)) };
}

function ofEntries(entries: readonly MemoryEntry[]): Pick<Corpus, "keys" | "read"> {
  return ofTexts(entries.map(keyOfEntry), (place) => entries[place]?.line.text.replace(/^- /, ""));
}

function ofTexts(
  keys: readonly number[],
  textAt: (place: number) => string | undefined,
): Pick<Corpus, "keys" | "read"> {
  return {
    keys,
    read: async (places) => places.map((at) => ({ key: keys[at] as number, text: textAt(at) ?? "" })),
  };
}

/** What an opening may have to rank, besides messages. */
export function rankedBy({ version, agent, budget }: Plan, owner: Owner, entries: SubjectEntries): Corpus[] {
  const { workspace } = version.definition;
  let bytes = 0;
  // A token has at least one byte.
  const mayNotFit = [...sharedMemoryOf(workspace), ...entries.memory].some(
    ({ line }) => (bytes += Buffer.byteLength(line.text)) > budget.memoryTokens,
  );
  const { tools, skills } = agent ? offersOf(version, agent) : {};
  return [
    ...(mayNotFit ? [memoryOf(owner, entries), appMemoryOf(version.app, workspace)] : []),
    ...(tools ? [tools] : []),
    ...(skills && budget.skillTokens < Infinity ? [skills] : []),
  ];
}

const offers = new WeakMap<Agent, Record<"tools" | "skills", Corpus>>();

/** What an agent offers. A replay knows each by its name, whatever an edit has reworded. */
export function offersOf({ app, definition: { tools, skills } }: Version, agent: Agent) {
  function corpusOf(name: string, entries: readonly Entry[]): Corpus {
    const texts = entries.map(textOf);
    const rankedAs = entries.map((entry) => keyOf(entry.name));
    return { owner: { app }, name, rankedAs, ...ofTexts(texts.map(keyOf), (place) => texts[place]) };
  }
  const corpora = offers.get(agent) ?? {
    tools: corpusOf(
      "tools",
      agent.offerTools.flatMap((name) => tools.get(name) ?? []).map((tool) => ({ ...tool, ...tool.spec })),
    ),
    skills: corpusOf(
      "skills",
      agent.offerSkills.map((name) => ({ name, description: skills.get(name)?.description ?? "" })),
    ),
  };
  offers.set(agent, corpora);
  return corpora;
}
