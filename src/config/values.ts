/** Reads the text of one setting. */
export interface Reader<Value> {
  /** Completes "It must be …". */
  readonly wanted: string;
  read(text: string): Value | undefined;
}

export const anyText: Reader<string> = { wanted: "text", read: (text) => text };

export function oneOf<const Value extends string>(...values: Value[]): Reader<Value> {
  return {
    wanted: `one of ${values.join(", ")}`,
    read: (text) => values.find((v) => v === text.toLowerCase()),
  };
}

export const httpUrl: Reader<string> = {
  wanted: "an http:// or https:// URL",
  read: (text) => (/^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined),
};

type Units = Readonly<Record<string, number>>;

function quantity(
  wanted: string,
  units: Units,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): Reader<number> {
  return {
    wanted,
    read(text) {
      const [, digits, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(text.toLowerCase()) ?? [];
      const value = Number(digits) * Number(units[unit]);
      return Number.isInteger(value) && value >= least && value <= most ? value : undefined;
    },
  };
}

const TIME: Units = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const SIZE: Units = { b: 1, kb: 2 ** 10, kib: 2 ** 10, mb: 2 ** 20, mib: 2 ** 20, gb: 2 ** 30, gib: 2 ** 30 };
const LONGEST_TIMER = 2 ** 31 - 1;

export const port = quantity("a whole number from 0 to 65535", { "": 1 }, 0, 65_535);

// A bare 30 might mean days or seconds, and guessing wrong would delete data.
export const age = quantity("a time with its unit (s, m, h, d or w), such as 30d", TIME, 1_000);

export const BY_UNIT = {
  count: quantity("a whole number above 0", { "": 1 }, 1),
  bytes: quantity("a size above 0, such as 1048576 or 32mb", { "": 1, ...SIZE }, 1),
  ms: quantity("a time above 0, such as 500 or 30s", { "": 1, ...TIME }, 1, LONGEST_TIMER),
};
