import { memberTexts, textAt } from "../../text/json-text.js";

const WINDOW_MEMBERS = ["system", "tools", "history", "context", "brief", "attachments", "loop"];

/** What the app was given at a step, and what it had sent, cut from the record's own text. */
export function exactPayload(record: string, step: number): { payload: string; input: string } {
  const members = memberTexts(step === 0 ? record : textAt(record, ["steps", step - 1])!);
  const input = members.get("input")!;
  const raw = members.get("requestJson");
  const request = raw === undefined ? members.get("request") : (JSON.parse(raw) as string);
  if (request !== undefined) return { payload: request, input };

  const present = WINDOW_MEMBERS.filter((name) => members.has(name));
  return { payload: `{${present.map((name) => `"${name}":${members.get(name)}`).join(",")}}`, input };
}
