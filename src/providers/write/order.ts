import type { ExchangeWriting, Outgoing, Speech } from "./dialect.js";
import type { Report } from "./report.js";
import { FILLER } from "./text.js";

/** One exchange in an order that the provider takes, whatever exchanges stand before and after it. */
export function putInOrder(
  given: readonly Outgoing[],
  { rules, current }: ExchangeWriting,
): readonly Outgoing[] {
  const { order, maxCalls = Infinity } = rules;
  const entries = inRounds(given, maxCalls);
  if (order === "free") return entries;
  const ordered: Outgoing[] = [];

  const add = (role: Speech["role"], text: string, why: string, report: Report) => {
    report("message-added", `${why}, so the ${role} says ${text}`);
    ordered.push({ role, fragments: [{ kind: "text", text, report }], report });
  };
  const addReply = (report: Report) => add("assistant", FILLER.reply, "Roles must alternate", report);
  const userMayFollow = ({ role }: Outgoing): boolean =>
    role === "assistant" ||
    (role === "tool" && order === "user-at-ends") ||
    (role === "user" && order !== "alternating");

  for (const entry of entries) {
    const last = ordered.at(-1);
    if (!last && entry.role === "assistant") {
      add("user", FILLER.opening, "The conversation must open with the user", entry.report);
    } else if (last && last.role !== "tool" && last.role === entry.role && last.name === entry.name) {
      if (entry.fragments[0]?.kind === "opaque" && !last.paused) {
        add("user", FILLER.proceed, "Reasoning must open its message", entry.report);
      } else {
        entry.report("messages-merged", `This message is joined to the ${entry.role} message before it.`);
        for (const fragment of entry.fragments) last.fragments.push(fragment);
        continue;
      }
    } else if (last && entry.role === "user" && !userMayFollow(last)) {
      // Some models take no text beside results, so the two are not merged.
      addReply(entry.report);
    }
    ordered.push(entry);
  }

  const last = entries.at(-1);
  if (last?.role === "assistant" && current && !last.paused && !rules.prefill) {
    add("user", FILLER.proceed, "The conversation may not end on the assistant", last.report);
  } else if (last && !current && !userMayFollow(last)) addReply(last.report);
  return ordered;
}

/** A message with more calls than the provider takes becomes several, each followed by its own results. */
function inRounds(entries: readonly Outgoing[], maxCalls: number): readonly Outgoing[] {
  const rounds: Outgoing[] = [];
  for (const entry of entries) {
    const asked = rounds.at(-1);
    if (entry.role !== "tool" || entry.results.length <= maxCalls || asked?.role !== "assistant") {
      rounds.push(entry);
      continue;
    }
    asked.report(
      "calls-split",
      `The provider takes ${maxCalls} calls in a message, so these are sent in rounds.`,
    );
    rounds.pop();
    let fragments = asked.fragments.filter(({ kind }) => kind !== "call");
    for (let start = 0; start < entry.results.length; start += maxCalls) {
      const results = entry.results.slice(start, start + maxCalls);
      const calls = results.flatMap(({ answers }) => answers ?? []);
      rounds.push({ ...asked, fragments: [...fragments, ...calls] }, { ...entry, results });
      fragments = [];
    }
  }
  return rounds;
}
