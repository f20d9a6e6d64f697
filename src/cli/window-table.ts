import type { RecordedTurn, Section } from "../../schemas/turn.js";
import { figure } from "../core/defect.js";
import { counted, oneLine, table } from "./terminal.js";

const PREVIEW_LENGTH = 48;

/** A window's receipt, for people. Every figure is the runtime's own. */
export function describeWindow({ sections, tools, receipt }: RecordedTurn): string {
  const { inputTokens, maxInputTokens, limitTokens, history, spend } = receipt;
  const rows = sections.map((section) => [
    section.id,
    figure(section.usedTokens),
    section.budgetTokens === null ? "-" : figure(section.budgetTokens),
    describeFit(section),
    preview(section.text),
  ]);
  const names = tools.map(({ name }) => name).join(", ");
  const margin = maxInputTokens === inputTokens ? "" : ` (an estimate; at most ${figure(maxInputTokens)})`;
  const lines = [
    tools.length > 0 && `Tools: ${names} (${figure(spend.tools)} tokens)`,
    receipt.catalogue &&
      `Catalogue: ${receipt.catalogue.loaded.length} of ${counted(receipt.catalogue.total, "offered tool")} loaded`,
    history.kept + history.dropped > 0 &&
      `History: ${counted(history.kept, "message")} kept, ${history.dropped} dropped`,
    `Input: ${figure(inputTokens)} of ${figure(limitTokens)} tokens${margin}`,
    ...receipt.repairs.map(({ code, message }) => `Repaired (${code}): ${message}`),
    ...receipt.warnings.map(({ code, message }) => `Warning (${code}): ${message}`),
  ];
  const heading = ["SECTION", "TOKENS", "BUDGET", "FIT", "TEXT"];
  return [
    table([heading, ...rows], [1, 2]),
    "",
    ...lines.flatMap((line) => (line ? oneLine(line) : [])),
  ].join("\n");
}

/** Indented, so that no text can pass for a heading. */
export function describeSectionTexts({ sections }: RecordedTurn): string {
  return sections.map(({ id, text }) => `[${oneLine(id)}]\n${text.replace(/^(?=.)/gm, "  ")}\n`).join("\n");
}

function describeFit({ fit, reason, fullTokens }: Section): string {
  if (fit === "kept") return fit;
  return `${fit}${fullTokens === undefined ? "" : ` from ${figure(fullTokens)}`} (${reason})`;
}

function preview(text: string): string {
  const characters = Array.from(text.slice(0, 1000).replace(/\s+/g, " ").trim());
  if (characters.length <= PREVIEW_LENGTH) return characters.join("");
  return `${characters.slice(0, PREVIEW_LENGTH - 1).join("")}…`;
}
