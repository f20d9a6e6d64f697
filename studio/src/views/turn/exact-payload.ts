import { memberTexts } from "../../text/json-text.js";

const WINDOW_MEMBERS = ["system", "tools", "history", "context", "brief", "attachments", "loop"];

/** What the app was given in a window, and what it had sent, cut from the record's own text. */
export function exactPayload(record: string): { payload: string; input: string } {
  const members = memberTexts(record);
  const input = members.get("input")!;
  const raw = members.get("requestJson");
  const request = raw === undefined ? members.get("request") : (JSON.parse(raw) as string);
  if (request !== undefined) return { payload: request, input };

  const present = WINDOW_MEMBERS.filter((name) => members.has(name));
  return { payload: `{${present.map((name) => `"${name}":${members.get(name)}`).join(",")}}`, input };
}
