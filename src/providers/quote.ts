const QUOTED_LENGTH = 80;

/** A caller's word, short enough for a defect or a repair. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}
