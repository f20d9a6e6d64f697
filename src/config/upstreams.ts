import { Upstream } from "../../schemas/upstream.js";
import { type NamedUpstreams, type UpstreamSettings, variableOf } from "../upstream/index.js";

type Env = Readonly<Record<string, string | undefined>>;

const FLAG = "--upstream (MULLION_UPSTREAM)";

/** Reads `NAME=URL` pairs, parted by spaces or commas, with the variables of each. Adds to `faults`. */
export function readUpstreams(
  pairs: string | undefined,
  timeoutMs: number | undefined,
  env: Env,
  faults: string[],
): NamedUpstreams {
  const named = new Map<string, UpstreamSettings>();
  const taken = new Set<string>();
  for (const pair of pairs?.split(/,?\s+|,(?=[\w.-]+=https?:)/i) ?? []) {
    const [, name, url = ""] = /^([a-z\d][\w.-]*)=(.*)$/i.exec(pair) ?? [];
    if (name === undefined) {
      faults.push(`${FLAG} must be NAME=URL, such as openai=https://api.openai.com/v1.`);
      continue;
    }
    const [keyVariable, appsVariable] = [variableOf("KEY", name), variableOf("APPS", name)];
    if (taken.has(appsVariable)) faults.push(`${FLAG} has two names for ${keyVariable}. Rename one.`);
    taken.add(appsVariable);

    const apps = env[appsVariable]?.trim()
      ? env[appsVariable].split(",").map((app) => app.trim())
      : undefined;
    const settings = {
      url,
      key: env[keyVariable]?.trim() || undefined,
      apps: apps?.filter(Boolean),
      timeoutMs,
    };
    for (const { path, message } of Upstream.safeParse(settings).error?.issues ?? []) {
      faults.push(`${path[0] === "key" ? keyVariable : `--upstream ${name}`}: ${message}`);
    }
    named.set(name, settings);
  }
  // Passed over, a mistyped limit would leave its upstream open to every app.
  for (const [variable, value] of Object.entries(env)) {
    if (!value || !variable.startsWith(variableOf("APPS", "")) || taken.has(variable)) continue;
    faults.push(`${variable} is set, but ${FLAG} names no such upstream. Mend the name, or unset it.`);
  }
  return Object.fromEntries(named);
}
