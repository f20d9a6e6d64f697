import type { Attachment, Message } from "../../core/message.js";
import { present, unlessEmpty } from "../members.js";

/** What one block of a user message or of a tool's result holds. */
export type Content = string | Attachment;

export function gather(contents: readonly Content[]): Pick<Message, "content" | "attachments"> {
  return present({
    content: contents.filter((each) => typeof each === "string" && each !== "").join("\n\n"),
    attachments: unlessEmpty(contents.filter((each) => typeof each !== "string").map(present)),
  });
}

export function toolResult(
  contents: readonly Content[],
  about: { readonly toolCallId?: string; readonly name?: string; readonly failed?: boolean },
): Message {
  const { toolCallId, name, failed } = about;
  return present({ role: "tool", ...gather(contents), toolCallId, name, isError: failed || undefined });
}

/** Splits a provider's user message, which may hold results, into those results and what the user said. */
export function userMessages(blocks: readonly (Content | Message)[]): Message[] {
  const isResult = (block: Content | Message) => typeof block !== "string" && "role" in block;
  const results = blocks.filter(isResult);
  const said = gather(blocks.filter((block): block is Content => !isResult(block)));
  const saidNothing = said.content === "" && said.attachments === undefined;
  return results.length > 0 && saidNothing ? results : [...results, { role: "user", ...said }];
}

export function textFile(text: string, name: string | undefined): Attachment {
  return { kind: "file", mediaType: "text/plain", data: Buffer.from(text).toString("base64"), name };
}

export function searchResult(title: string, source: string, passages: readonly string[]): string {
  return [`${title} (${source})`, ...passages].join("\n");
}
