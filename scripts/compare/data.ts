// The real conversations, tools and skills that the scenarios send.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../schemas/message.js";
import { ROOT } from "./build.js";

export const DATA = join(ROOT, "../shared/data");

const read = (path: string): string => readFileSync(join(DATA, path), "utf8");

export interface Tool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: object;
}

interface SupportFile {
  readonly policy: string;
  readonly tools: { function: { name: string; description: string; parameters: object } }[];
  /** In OpenAI's form. */
  readonly conversations: { role: string; content: string }[][];
}

export const support = (name: string): SupportFile => JSON.parse(read(`conversations/${name}.json`));
export const coding = (): Message[] => JSON.parse(read("conversations/coding.json"));

export const chats = (): { sessions: Message[][]; questions: { question: string }[] }[] =>
  JSON.parse(read("recall/locomo.json"));

export function tools(): Tool[] {
  const rows = read("tools.jsonl").trim().split("\n");
  return rows
    .map((row): Tool => JSON.parse(row))
    .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}

export function skills(): Record<string, { description?: string; instructions: string }> {
  const index: { dir: string; frontmatter?: { description?: string } }[] = JSON.parse(
    read("skills/index.json"),
  );
  return Object.fromEntries(
    index.map(({ dir, frontmatter }) => [
      dir,
      { description: frontmatter?.description, instructions: read(`skills/${dir}/SKILL.md`) },
    ]),
  );
}
