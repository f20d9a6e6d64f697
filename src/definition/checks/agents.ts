import { figure, pointer } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import { isWordNumber, namesIn } from "../prompt.js";
import { listIn, membersIn, objectIn } from "../values.js";
import type { Findings } from "../../base/findings.js";

export function* checkAgents(data: JsonObject, findings: Findings): Generator<void> {
  const defaults = objectIn(data.defaults);
  checkSettings(defaults, {}, "/defaults", findings);
  for (const [id, agent] of membersIn(data.agents)) {
    checkSettings(agent, defaults, pointer("agents", id), findings);
    checkBuiltins(agent, defaults, pointer("agents", id), findings);
    checkPrompt(agent, pointer("agents", id), findings);
    yield;
  }
}

/** Settings that can never work together. A clash is reported where one side of it is written. */
function checkSettings(own: JsonObject, inherited: JsonObject, path: string, findings: Findings): void {
  const setting = (key: string): unknown => own[key] ?? inherited[key];
  for (const [key, value] of [
    ["conversation", "system"],
    ["format", "messages"],
  ] as const) {
    const written = [key, "layout"].find((side) => typeof own[side] === "string");
    if (written && setting("layout") === "cache" && setting(key) === value) {
      findings.fault(path + pointer(written), `layout: cache cannot be combined with ${key}: ${value}.`);
    }
  }

  const keys = ["contextTokens", "outputTokens", "reserveTokens"];
  if (!keys.some((key) => typeof objectIn(own.budget)[key] === "number")) return;
  const [context = Infinity, output = 0, reserve = 0] = keys
    .map((key) => objectIn(own.budget)[key] ?? objectIn(inherited.budget)[key])
    .map((tokens) => (typeof tokens === "number" ? tokens : undefined));
  if (context > 0 && output + reserve >= context) {
    const taken = `outputTokens and reserveTokens take ${figure(output + reserve)}`;
    findings.fault(`${path}/budget`, `${taken} of ${figure(context)} contextTokens, which leaves no room.`);
  }
}

function checkBuiltins(agent: JsonObject, defaults: JsonObject, path: string, findings: Findings): void {
  const builtins = new Set(listIn(agent.builtins ?? defaults.builtins));
  for (const list of ["tools", "offerTools"]) {
    for (const [at, name] of listIn(agent[list]).entries()) {
      if (builtins.has(name))
        findings.fault(path + pointer(list, at), "One of the agent's builtins has this name. Keep one.");
    }
  }
}

function checkPrompt(agent: JsonObject, path: string, findings: Findings): void {
  const prompt = typeof agent.prompt === "string" ? agent.prompt : "";
  const variables = objectIn(agent.variables);
  const used = new Set(namesIn(prompt));
  for (const name of used) {
    if (Object.hasOwn(variables, name)) continue;
    const message = `\${${name}} is not among the agent's variables, so it stays as written.`;
    findings.warn(`${path}/prompt`, message, "unknown-placeholder");
  }
  if (/\{\{-? ?scope\./.test(prompt)) {
    const message = "A prompt is not Liquid, so {{ scope… }} stays as written. Use an ambient section.";
    findings.warn(`${path}/prompt`, message, "unknown-placeholder");
  }
  for (const name of Object.keys(variables)) {
    const at = path + pointer("variables", name);
    if (isWordNumber(name)) findings.fault(at, `\${${name}} is a word of args. Choose another name.`);
    else if (!used.has(name)) findings.warn(at, `The prompt does not use \${${name}}.`, "unused");
  }
}
