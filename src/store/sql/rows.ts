type Present<T> = { [K in keyof T as null extends T[K] ? never : K]: T[K] } & {
  [K in keyof T as null extends T[K] ? K : never]?: NonNullable<T[K]>;
};

/** SQL's null is the interface's absent. */
export function withoutNulls<T extends object>(fields: T): Present<T> {
  const present: Record<string, unknown> = {};
  for (const key in fields) if (fields[key] !== null) present[key] = fields[key];
  return present as Present<T>;
}

/** A bound that both databases take as an integer, whatever number the caller had. */
export function toBound(value: number): number {
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, Math.ceil(value)));
}

export function joinRefs(refs: readonly string[]): string {
  return refs.join(" ");
}

export function splitRefs(refs: string): string[] {
  return refs === "" ? [] : refs.split(" ");
}
