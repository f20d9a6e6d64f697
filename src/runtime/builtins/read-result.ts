import { z } from "zod";
import { type Pausable, paced } from "../../base/pace.js";
import type { Count } from "../../core/message.js";
import { counterFor } from "../../tokens/counter.js";
import { boundaryAt } from "../../window/trim/stubs.js";
import { type Builtin, failure, pageTokens } from "./builtin.js";
import { textBehind } from "./text-behind.js";

export const readResult: Builtin<{ handle: string; offset?: number; query?: string }> = {
  description: "Reads text that was folded, cut or left out of this conversation, a page at a time.",
  arguments: z.object({
    handle: z.string().describe("What follows handle= in the mark."),
    offset: z.int().min(0).optional().describe("The character to start at, from 0."),
    query: z.string().max(1000).optional().describe("Gives only the lines that hold this text, in any case."),
  }),
  async answer({ handle, offset = 0, query }, turn) {
    const found = await textBehind(handle.trim().replace(/^handle=/, ""), turn);
    if (!found)
      return failure("Nothing in this conversation has that handle. Copy it exactly from its mark.");
    const { text, attachments } = found;
    if (offset > text.length)
      return failure(`The text has ${text.length} characters. Give a smaller offset.`);

    const { plan } = turn;
    const tokens = pageTokens(plan);
    const { count } = counterFor(plan.model.tokenizer);
    if (query) return { content: await paced(linesWith(query, text, offset, tokens, count)) };
    return {
      content: pageOf(text, offset, tokens, count),
      ...(offset === 0 && attachments?.length && { attachments }),
    };
  },
};

function pageOf(text: string, offset: number, tokens: number, count: Count): string {
  const start = offset < text.length ? boundaryAt(text, offset) : offset;
  let end = Math.min(text.length, start + 6 * tokens);
  for (let used; (used = count(text.slice(start, end))) > tokens;)
    end = start + Math.floor(((end - start) * tokens * 0.98) / used);
  if (end === text.length) return `${text.slice(start)}\n[This is the end.]`;
  if (boundaryAt(text, end) > start) end = boundaryAt(text, end);
  return `${text.slice(start, end)}\n[${text.length - end} characters follow. Next: offset=${end}]`;
}

const CHARS_AROUND_A_MATCH = 200;

/** Each after the offset where it starts, so that a page can be read from there. */
function* linesWith(
  query: string,
  text: string,
  offset: number,
  tokens: number,
  count: Count,
): Pausable<string> {
  const wanted = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const lines: string[] = [];
  let used = 0;
  wanted.lastIndex = offset;
  for (let match; (match = wanted.exec(text)); yield) {
    const from = Math.max(0, match.index - CHARS_AROUND_A_MATCH);
    const start = from + text.slice(from, match.index).lastIndexOf("\n") + 1;
    const [rest = ""] = text.slice(wanted.lastIndex, wanted.lastIndex + CHARS_AROUND_A_MATCH).split("\n", 1);
    const line = `${start}: ${text.slice(start, (wanted.lastIndex += rest.length)).toWellFormed()}`;
    if ((used += count(line) + 1) > tokens && lines.length > 0)
      return `${lines.join("\n")}\n[More lines match. Next: offset=${match.index}]`;
    lines.push(line);
  }
  return lines.length > 0 ? lines.join("\n") : "No line holds that text.";
}
