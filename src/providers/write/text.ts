/** What is written where a provider needs text and the conversation has none. */
export const FILLER = {
  message: "[Empty message]",
  result: "[No output]",
  opening: "[The conversation begins.]",
  reply: "[No reply]",
  proceed: "[Continue.]",
  attachment: "[Attached]",
} as const;

// oxlint-disable-next-line no-control-regex -- other languages count these separators as white space too
const VISIBLE = /[^\s\x1c-\x1f\x85]/;

export const isBlank = (text: string): boolean => !VISIBLE.test(text);

export const unlessBlank = (text: string): string | undefined => (isBlank(text) ? undefined : text);
