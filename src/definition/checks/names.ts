import { pointer } from "../../core/defect.js";
import type { JsonObject } from "../../base/json.js";
import { Fields, keysOf } from "../schema/fields.js";
import { faultsOfSectionIds, repeatsIn } from "../section-ids.js";
import { listIn, membersIn, objectIn } from "../values.js";
import type { Findings } from "../../base/findings.js";
import { faultAll, hintAt } from "./faults.js";

const REFERENCES = [
  { lists: ["useSkills", "offerSkills"], to: "skills", what: "skill" },
  { lists: ["tools"], to: "tools", what: "tool" },
  { lists: ["state"], to: "state", what: "state block" },
];

/** Names that are reserved, or would give two sections one id. */
export function checkNames(data: JsonObject, findings: Findings): void {
  faultAll(findings, "/ambient/sections", faultsOfSectionIds(listIn(objectIn(data.ambient).sections)));
  const files = listIn(objectIn(data.workspace).files).map((file) => objectIn(file).name);
  faultAll(findings, "/workspace/files", repeatsIn(files, "/name"));
  for (const name of Object.keys(objectIn(data.skills)).filter((skill) => /^(0|[1-9]\d*)$/.test(skill))) {
    findings.fault(pointer("skills", name), `skill.${name} is the id of a skill text. Choose another name.`);
  }
  if (Object.hasOwn(objectIn(data.tools), "submit_deliverable")) {
    const message = "The service adds this tool to a turn that asks for a deliverable. Choose another name.";
    findings.fault("/tools/submit_deliverable", message);
  }
}

/** What agents name must exist, and what exists should be named. */
export function* checkReferences(data: JsonObject, findings: Findings): Generator<void> {
  for (const { lists, to, what } of REFERENCES) {
    const declared = new Set(Object.keys(objectIn(data[to])));
    const unused = new Set(declared);
    for (const [id, agent] of membersIn(data.agents)) {
      for (const list of lists) {
        const path = pointer("agents", id, list);
        faultAll(findings, path, repeatsIn(listIn(agent[list])));
        for (const [at, name] of listIn(agent[list]).entries()) {
          if (typeof name !== "string") continue;
          unused.delete(name);
          if (declared.has(name)) continue;
          const hint = hintAt(findings, name, declared) || ` Declare it under "${to}".`;
          findings.fault(path + pointer(at), `There is no ${what} ${JSON.stringify(name)}.${hint}`);
          yield;
        }
      }
      yield;
    }
    for (const name of unused) {
      findings.warn(pointer(to, name), `No agent lists the ${what} ${JSON.stringify(name)}.`, "unused");
    }
  }
}

/** A misspelt entry of `private` would guard nothing. */
export function checkPrivate(data: JsonObject, findings: Findings): void {
  const ambient = objectIn(data.ambient);
  const scope = new Fields(objectIn(ambient.scope));
  for (const [at, entry] of listIn(ambient.private).entries()) {
    if (typeof entry !== "string") continue;
    let fields = scope;
    for (const key of keysOf(entry, scope)) {
      if (!fields.lists(key)) {
        const hint = fields.isList ? " Make the whole list private." : hintAt(findings, key, fields.names);
        const message = `The scope's schema does not list ${JSON.stringify(entry)} in its properties.${hint}`;
        findings.fault(pointer("ambient", "private", at), message);
        break;
      }
      fields = fields.field(key);
    }
  }
}
