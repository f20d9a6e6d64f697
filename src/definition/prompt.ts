import type { PromptPart } from "../core/definition.js";
import type { JsonObject } from "../base/json.js";

// `$ARGUMENTS_FILE` is another word. Text in a script without spaces may follow at once.
const PLACEHOLDER = /\$ARGUMENTS(?!\w)|\$\{([^${}\n]{1,256})\}/g;

export function isWordNumber(name: string): boolean {
  return /^[1-9]\d*$/.test(name);
}

/** The names between `${` and `}`, other than word numbers, each as often as it is used. */
export function namesIn(prompt: string): string[] {
  return Array.from(prompt.matchAll(PLACEHOLDER), ([, name]) => name).filter(
    (name): name is string => name !== undefined && !isWordNumber(name),
  );
}

/** Splits a prompt at its arguments and puts its variables in, in one pass. */
export function splitPrompt(prompt: string, variables: JsonObject): PromptPart[] {
  const parts: PromptPart[] = [];
  let text = "";
  let from = 0;
  for (const { 0: written, 1: name, index } of prompt.matchAll(PLACEHOLDER)) {
    text += prompt.slice(from, index);
    from = index + written.length;
    if (name !== undefined && !isWordNumber(name)) {
      text += Object.hasOwn(variables, name) ? String(variables[name]) : written;
      continue;
    }
    if (text !== "") parts.push({ text });
    parts.push({ argument: name === undefined ? "all" : Number(name) });
    text = "";
  }
  text += prompt.slice(from);
  return text === "" ? parts : [...parts, { text }];
}
