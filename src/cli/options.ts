import { Argument, Command, InvalidArgumentError, Option } from "commander";
import type { Client } from "../client/index.js";
import { DEFAULT_HOST, DEFAULT_PORT } from "../config/flags.js";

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

export const labelFlag = (): Option =>
  flag("--label <name>", "the label to point at this version").default("live");

export interface RemoteOptions {
  readonly url: string;
  readonly key?: string;
  readonly app: string;
}

/** A command that sends a folder to an app of a running server. */
export const remoteCommand = (name: string): Command => serverCommand(name).addArgument(dirArgument());

export function serverCommand(name: string): Command {
  return new Command(name)
    .addOption(flag("--url <url>", "where the server is").default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`))
    .addOption(flag("--key <key>", "the API key; MULLION_ADMIN_KEY unless given"))
    .addOption(appFlag());
}

export async function connect({ url, key = process.env.MULLION_ADMIN_KEY }: RemoteOptions): Promise<Client> {
  const { Client } = await import("../client/index.js");
  return new Client({ url, key });
}

export const dirArgument = (): Argument => new Argument("[dir]", "the app's folder").default(".");

/** To commander any variable that exists is set, even `MULLION_WATCH=false` or an empty one. */
export function dropUnsetVariables(command: Command, env: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const unset = option.isBoolean() ? /^(|0|false|no|off)$/i : /^$/;
    if (option.envVar && unset.test(env[option.envVar] ?? "")) delete env[option.envVar];
  }
  for (const subcommand of command.commands) dropUnsetVariables(subcommand, env);
}
