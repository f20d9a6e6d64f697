import { instructionRole, type Message, type ToolCall } from "../../core/message.js";
import { quote } from "../quote.js";
import { splitBlocks, textsAround } from "../slots.js";
import { arrangeAssistant } from "./assistant.js";
import type { Attached } from "./attachments.js";
import { withoutBlanks } from "./blanks.js";
import type { Fragment, Speech, Writing } from "./dialect.js";
import { callIdRule, PLAIN_NAME, rename } from "./names.js";

export function toSpeech(
  message: Message,
  role: Speech["role"],
  attached: Attached[],
  writing: Writing,
): Speech {
  const { dialect, rules, report } = writing;
  const media = attached.map((each): Fragment => {
    return typeof each === "string"
      ? { kind: "text", text: each, report }
      : { kind: "media", block: each.block, report };
  });
  const calls = (message.toolCalls ?? []).map((call) => mapCall(call, writing));
  let fragments =
    role === "assistant"
      ? arrangeAssistant(message, calls, media, writing)
      : arrangeInput(message, role, media, writing);
  const opaque = () => fragments.flatMap((fragment) => (fragment.kind === "opaque" ? [fragment.block] : []));
  const paused = !message.toolCalls?.length && Boolean(dialect.unfinished?.(opaque()).length);
  if (!rules.blankText) fragments = withoutBlanks(fragments, paused, writing);
  if (role === "system") return { role, name: instructionRole(message), fragments, report };
  return withSpeaker({ role, fragments, paused, report }, message.name, writing);
}

function arrangeInput(
  message: Message,
  role: "user" | "system",
  media: Fragment[],
  { dialect, report }: Writing,
): Fragment[] {
  const { text: whole, blocks } = splitBlocks(message, dialect.format, (block) =>
    dialect.takesBlock?.(block, role),
  );
  const texts = textsAround(whole, message) ?? [whole];
  const fragments: Fragment[] = [];
  for (let index = 0; index <= media.length; index++) {
    const [text, medium] = [texts[index], media[index]];
    if (text) fragments.push({ kind: "text", text, report });
    if (medium) fragments.push(medium);
  }
  for (const block of blocks) fragments.push({ kind: "media", block, report });
  return fragments.length > 0 ? fragments : [{ kind: "text", text: "", report }];
}

function withSpeaker(speech: Speech, name: string | undefined, { rules, report }: Writing): Speech {
  if (!name) return speech;
  if (rules.speakerNames) return { ...speech, name: rename(name, PLAIN_NAME, "speaker-name-mapped", report) };
  // A model that sees its own replies labelled starts to label them.
  if (speech.role === "assistant") {
    report("speaker-name-omitted", `The provider has no field for the assistant's name ${quote(name)}.`);
    return speech;
  }
  report("speaker-name-as-text", `The provider has no field for the name ${quote(name)}, so it is a label.`);
  const label: Fragment = { kind: "text", text: `[From ${JSON.stringify(name)}]`, report };
  return { ...speech, fragments: [label, ...speech.fragments] };
}

function mapCall(call: ToolCall, { dialect, rules, report }: Writing): ToolCall {
  return {
    id: rename(call.id, callIdRule(dialect.callId, rules), "call-id-mapped", report),
    name: rename(call.name, dialect.toolName, "tool-name-mapped", report),
    arguments: call.arguments,
  };
}
