import { openingOf, type WindowRecord } from "./window-record.js";

const PREVIEW_CHARS = 120;

export function previewOf(brief: string): string {
  if (brief.length <= PREVIEW_CHARS) return brief;
  return `${brief.slice(0, PREVIEW_CHARS).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The start of a turn's brief, from its record alone. */
export function previewIn(record: WindowRecord): string {
  const { preview } = openingOf(record);
  if (preview !== undefined) return preview;
  const brief = record.texts[record.receipt.sections.findIndex(({ id }) => id === "user")] ?? [];
  return previewOf(JSON.parse(`"${brief.join("")}"`) as string);
}
