import { InvalidArgumentError, Option } from "commander";
import type { Client } from "../client/index.js";

/** A flag, with its variable: `--time-zone` is also `MULLION_TIME_ZONE`. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`MULLION_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number, in digits only.");
}

export const appFlag = (): Option => flag("--app <name>", "the app").default("default");

export interface RemoteOptions {
  readonly url: string;
  readonly key?: string;
}

export const urlFlag = (): Option =>
  flag("--url <url>", "where the server is").default("http://127.0.0.1:8080");

export const keyFlag = (): Option => flag("--key <key>", "the API key; MULLION_ADMIN_KEY unless given");

export async function connect({ url, key = process.env.MULLION_ADMIN_KEY }: RemoteOptions): Promise<Client> {
  const { Client } = await import("../client/index.js");
  return new Client({ url, key });
}
