import { isObject, type JsonObject, type JsonPath, valueAt } from "../../text/json.js";
import { type Kind, kindOf } from "../../window/kind.js";
import type { TurnHead } from "../turn/use-turn.js";

/** A text of the definition, named after the section or tool that it becomes. */
export interface Instruction {
  readonly id: string;
  readonly kind: Kind;
  readonly path: JsonPath;
}

/** Stands for a function of a TypeScript definition. It goes back to the server as it came. */
const CODE_MARKER = /^\{% code \w+ %\}$/;

const isEditable = (value: unknown): boolean => typeof value === "string" && !CODE_MARKER.test(value);

/** The texts of a definition that bear on a turn. */
export function instructionsOf(definition: JsonObject, turn: TurnHead): Instruction[] {
  const at = (...path: JsonPath): unknown => valueAt(definition, path);
  function keysAt(...path: JsonPath): (string | number)[] {
    const value = at(...path);
    return Array.isArray(value) ? [...value.keys()] : Object.keys(isObject(value) ? value : {});
  }
  const section = (id: string, ...path: JsonPath): Instruction => ({ id, kind: kindOf(id), path });
  const inWindow = ({ id }: Instruction): boolean => turn.sections.some((shown) => shown.id === id);
  const agent = ["agents", turn.agent ?? ""];

  const all = [
    section("prompt", ...agent, "prompt"),
    section("workspace", "workspace", "identity"),
    ...keysAt("workspace", "files").map((n) =>
      section(`file.${String(at("workspace", "files", n, "name"))}`, "workspace", "files", n, "text"),
    ),
    ...keysAt(...agent, "skills").map((n) => section(`skill.${n}`, ...agent, "skills", n)),
    ...keysAt("skills")
      .map((name) => section(`skill.${name}`, "skills", name, "instructions"))
      .filter(inWindow),
    ...keysAt("ambient", "sections").map((n) =>
      section(`sys.${String(at("ambient", "sections", n, "id"))}`, "ambient", "sections", n, "text"),
    ),
    ...keysAt("state")
      .map((name) => section(`render.${name}`, "state", name, "render"))
      .filter(inWindow),
    section("memory", "workspace", "memory"),
    ...turn.tools.map(({ name }): Instruction => ({
      id: name,
      kind: "tools",
      path: ["tools", name, "description"],
    })),
  ];
  return all.filter(({ path }) => isEditable(at(...path)));
}
