import { type JsonObject, stringifyExact } from "../../base/json.js";
import type { Attachment, Message } from "../../core/message.js";
import type { ProviderFormat } from "../../core/settings.js";
import { present, unlessEmpty } from "../members.js";
import { blockSlot, placesSlot } from "../slots.js";

/** What one block of a user message or of a tool's result holds. `block` is one that only its provider has. */
export type Content = string | Attachment | { readonly block: JsonObject };

/** A message's fields for its contents. `kind` is the provider's name for a message that our roles lack. */
export function gather(
  provider: ProviderFormat,
  contents: readonly Content[],
  kind?: string,
): Pick<Message, "content" | "attachments" | "reasoning"> {
  let content = "";
  const attachments: Attachment[] = [];
  const places: number[] = [];
  const blocks: JsonObject[] = kind === undefined ? [] : [{ slot: "kind", kind }];
  for (const each of contents) {
    if (typeof each !== "string" && "kind" in each) {
      attachments.push(present(each));
      places.push(content.length);
    } else if (each !== "") {
      if (content !== "") content += "\n\n";
      const start = content.length;
      content += typeof each === "string" ? each : stringifyExact(each.block);
      if (typeof each !== "string") blocks.push(blockSlot(start, content.length));
    }
  }
  // Where all the attachments stand at one end, their place says nothing.
  const isMixed = places.some((at) => at > 0) && places.some((at) => at < content.length);
  if (isMixed) blocks.push(placesSlot(places));
  const reasoning = blocks.length > 0 ? { provider, blocks } : undefined;
  return present({ content, attachments: unlessEmpty(attachments), reasoning });
}

export function toolResult(
  provider: ProviderFormat,
  contents: readonly Content[],
  about: {
    readonly toolCallId?: string;
    readonly name?: string;
    readonly failed?: boolean;
    readonly kind?: string;
  },
): Message {
  const { toolCallId, name, failed, kind } = about;
  return present({
    role: "tool",
    ...gather(provider, contents, kind),
    toolCallId,
    name,
    isError: failed || undefined,
  });
}

/** A system message in mid-conversation. Its name labels it wherever it cannot be sent as one. */
export function instruction(provider: ProviderFormat, role: string, contents: readonly Content[]): Message {
  return { role: "user", name: role, ...gather(provider, contents, role) };
}

/** Splits a provider's user message, which may hold results, into those results and what the user said. */
export function userMessages(provider: ProviderFormat, blocks: readonly (Content | Message)[]): Message[] {
  const isResult = (block: Content | Message) => typeof block !== "string" && "role" in block;
  const results = blocks.filter(isResult);
  const said = gather(
    provider,
    blocks.filter((block): block is Content => !isResult(block)),
  );
  const saidNothing = said.content === "" && said.attachments === undefined;
  return results.length > 0 && saidNothing ? results : [...results, { role: "user", ...said }];
}

export function textFile(text: string, name: string | undefined): Attachment {
  return { kind: "file", mediaType: "text/plain", data: Buffer.from(text).toString("base64"), name };
}

export function searchResult(title: string, source: string, passages: readonly string[]): string {
  return [`${title} (${source})`, ...passages].join("\n");
}
