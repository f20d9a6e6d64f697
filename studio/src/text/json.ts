export type JsonObject = Readonly<Record<string, unknown>>;

/** Members that newer browsers have. */
const { rawJSON, isRawJSON } = JSON as {
  rawJSON?(text: string): unknown;
  isRawJSON?(value: unknown): boolean;
};

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isRawJSON?.(value);
}

/** A member that the object itself has: any string is a legal name, `constructor` too. */
export function member(value: unknown, name: string): unknown {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** `JSON.parse`, except that a 64-bit id is written out again with the digits it came with. */
export function parseJson(text: string): unknown {
  if (!rawJSON || !/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_name, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context?.source
      ? rawJSON(context.source)
      : value,
  );
}

/** The object that a person typed, or what is wrong with it. Blank is the empty object. */
export function readObject(
  text: string,
): { value: JsonObject; fault?: undefined } | { value?: undefined; fault: string } {
  try {
    const value = text.trim() === "" ? {} : parseJson(text);
    return isObject(value) ? { value } : { fault: "Write a JSON object, in braces." };
  } catch (error) {
    return { fault: `This is not JSON: ${(error as Error).message}` };
  }
}

export const pretty = (value: unknown): string => JSON.stringify(value, null, 2) ?? "";

/** A JSON Pointer (RFC 6901). */
export function pointer(segments: readonly (string | number)[]): string {
  return segments
    .map((segment) => `/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`)
    .join("");
}

export type JsonPath = readonly (string | number)[];

export function valueAt(root: unknown, path: JsonPath): unknown {
  return path.reduce<unknown>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : member(value, String(step))),
    root,
  );
}

/** A copy with one value changed. Undefined removes a member. */
export function withValueAt(root: unknown, [step, ...rest]: JsonPath, value: unknown): unknown {
  if (step === undefined) return value;
  const changed = withValueAt(valueAt(root, [step]), rest, value);
  if (Array.isArray(root)) return root.with(Number(step), changed);
  const copy = { ...(isObject(root) ? root : {}), [step]: changed };
  if (changed === undefined) delete copy[step];
  return copy;
}
