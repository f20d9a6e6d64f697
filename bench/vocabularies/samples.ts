import { hash } from "node:crypto";
import { readFileSync } from "node:fs";

export interface Text {
  readonly kind: string;
  readonly name?: string;
  readonly speakers?: number;
  readonly text: string;
}

export function readLines<Row>(file: string): Row[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}

/** The half that the fit never sees. A language's variants, such as "Quechua, Cusco", stay together. */
export function isHeldOut({ kind, name, text }: Text): boolean {
  if (kind === "interface" || kind === "generated") return false;
  const key = kind === "language" ? (/\p{L}+/u.exec(name ?? "")?.[0] ?? "") : text;
  return hash("sha256", key, "buffer").readUInt8(0) % 2 === 1;
}
