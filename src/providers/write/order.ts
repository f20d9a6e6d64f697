import type { Dialect, Outgoing, Speech } from "./dialect.js";
import type { Report } from "./report.js";
import { FILLER } from "./text.js";

/** One exchange in an order that the provider takes, whatever exchanges stand before and after it. */
export function putInOrder(
  entries: readonly Outgoing[],
  { order }: Dialect,
  current: boolean,
): readonly Outgoing[] {
  if (order === "free") return entries;
  const alternates = order === "alternating";
  const ordered: Outgoing[] = [];

  const add = (role: Speech["role"], text: string, why: string, report: Report) => {
    report("message-added", `${why}, so the ${role} says ${text}`);
    ordered.push({ role, fragments: [{ kind: "text", text, report }], report });
  };
  const addReply = (report: Report) => add("assistant", FILLER.reply, "Roles must alternate", report);

  for (const entry of entries) {
    const last = ordered.at(-1);
    if (!last && entry.role === "assistant") {
      add("user", FILLER.opening, "The conversation must open with the user", entry.report);
    } else if (last?.role === "tool" && entry.role === "user" && alternates) {
      // Some models take no text beside results, so the two are not merged.
      addReply(entry.report);
    } else if (last && last.role !== "tool" && last.role === entry.role) {
      if (entry.fragments[0]?.kind === "opaque") {
        add("user", FILLER.proceed, "Reasoning must open its message", entry.report);
      } else {
        entry.report("messages-merged", `This message is joined to the ${entry.role} message before it.`);
        for (const fragment of entry.fragments) last.fragments.push(fragment);
        continue;
      }
    }
    ordered.push(entry);
  }

  const last = entries.at(-1);
  if (last?.role === "assistant" && current) {
    add("user", FILLER.proceed, "The conversation may not end on the assistant", last.report);
  } else if (last && last.role !== "assistant" && !current && alternates) addReply(last.report);
  return ordered;
}
