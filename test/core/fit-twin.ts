import { trueCount } from "../support/oracle.js";

/**
 * The fit, slowly and obviously: each candidate window is written out in full and counted whole. A case has
 * plain strings; `null` means that the window must be refused.
 */
export function slowFit(given) {
  const chosen = { state: [], summary: false, memory: [], documents: [], exchanges: 0 };
  if (costOf(given, chosen) > given.limit) return null;
  const attempt = (change) => {
    const fits = costOf(given, { ...chosen, ...change }) <= given.limit;
    if (fits) Object.assign(chosen, change);
    return fits;
  };
  const takeExchange = () => mayTake(given, chosen) && attempt({ exchanges: chosen.exchanges + 1 });

  given.state.forEach((_, n) => attempt({ state: [...chosen.state, n] }));
  if (given.summary) attempt({ summary: true });
  const tookLatest = takeExchange();
  for (const n of memoryOrder(given)) {
    const memory = [...chosen.memory, n];
    if (trueCount(memoryText(given, memory)) <= given.memoryTokens) attempt({ memory });
  }
  given.documents.forEach((_, n) => attempt({ documents: [...chosen.documents, n] }));
  if (tookLatest) while (takeExchange());
  return chosen;
}

/** Whether the next older exchange is neither summarised nor beyond memoryWindow. */
export function mayTake({ exchanges, summary, memoryWindow = Infinity }, chosen) {
  const older = exchanges.slice(0, exchanges.length - chosen.exchanges);
  if (older.length === 0 || (chosen.summary && older.flat().length <= summary.throughSeq)) return false;
  return exchanges.slice(older.length - 1).flat().length <= memoryWindow;
}

function memoryOrder({ memory }) {
  const rank = (n) => [Number(memory[n].pinned), memory[n].score, n];
  return [...memory.keys()].sort(
    (a, b) =>
      rank(b)
        .map((value, at) => value - rank(a)[at])
        .find(Boolean) ?? 0,
  );
}

export function memoryText({ memory }, kept) {
  const lines = memory.filter((_, n) => kept.includes(n)).map(({ line }) => line);
  return `<memory>\n${lines.join("")}</memory>`;
}

export const linesOf = (exchange) => exchange.map(({ role, content }) => `${role}: ${content}\n`).join("");

export function systemOf(given, chosen) {
  const kept = given.exchanges.slice(given.exchanges.length - chosen.exchanges);
  return [
    ...given.instructions,
    ...given.state.filter((_, n) => chosen.state.includes(n)),
    ...(chosen.memory.length > 0 ? [memoryText(given, chosen.memory)] : []),
    ...given.documents.filter((_, n) => chosen.documents.includes(n)),
    "Now.",
    ...(chosen.summary ? [given.summary.text] : []),
    ...(given.transcript && kept.length > 0
      ? [`<conversation>\n${kept.map(linesOf).join("")}</conversation>`]
      : []),
    ...(given.delivery ? ["Deliver."] : []),
  ].join("\n\n");
}

export function costOf(given, chosen) {
  const messages = given.transcript
    ? []
    : given.exchanges.slice(given.exchanges.length - chosen.exchanges).flat();
  const past = messages.reduce((sum, { content }) => sum + trueCount(content) + 4, 0);
  return given.fixed + Math.ceil(given.ratio * trueCount(systemOf(given, chosen))) + past;
}
