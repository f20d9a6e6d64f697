import { ITEM, pathText, type Outline, type Path } from "../liquid/outline.js";
import type { Fields } from "../schema/fields.js";
import type { Findings } from "../../base/findings.js";
import { hintAt } from "./faults.js";

/** What one template may read. */
export interface Visible {
  readonly variables: ReadonlyMap<string, Fields>;
  /** The private fields. */
  readonly hidden: readonly Path[];
}

export function* checkReads(
  outline: Outline,
  visible: Visible,
  at: string,
  findings: Findings,
): Generator<void> {
  for (const path of outline.reads) {
    const fault = faultOfRead(path, visible, findings);
    if (fault) findings.fault(at, fault);
    yield;
  }
}

function faultOfRead(path: Path, { variables, hidden }: Visible, findings: Findings): string | undefined {
  const [root, ...keys] = path;
  const lead = `It reads ${pathText(path)}, but`;
  let fields = variables.get(String(root));
  if (!fields) {
    const [owner] = [...variables].find(([, known]) => known.lists(String(root))) ?? [];
    const hint = owner ? ` Did you mean ${owner}.${pathText(path)}?` : "";
    return `${lead} it sees only ${[...variables.keys()].join(" and ")}.${hint}`;
  }
  const secret = hidden.find((field) => field.length < path.length && startsWith(path, field));
  if (secret) return `${lead} ${pathText(secret)} is private, and so is only true or false.`;

  for (const key of keys) {
    if (key !== ITEM && fields.lists(key)) fields = fields.field(key);
    else if (key === ITEM || (fields.isList && (key === "first" || key === "last"))) fields = fields.item();
    else if (!fields.isComplete || key === "size") return undefined;
    else return `${lead} the schema lists no ${JSON.stringify(key)}.${hintAt(findings, key, fields.names)}`;
  }
  return undefined;
}

// As in id, userId, userID, user_id and sessionUuid, but not paid or valid.
const ID_LIKE = /(?:^|[_-])(?:uu|gu)?ids?$|[a-z\d](?:Ids?|IDs?|Uuid|UUID|Guid)$|(?:^|[_-])(?:UU)?ID$/;

export function* checkPrints(
  outline: Outline,
  visible: Visible,
  at: string,
  findings: Findings,
): Generator<void> {
  for (const path of new Set(outline.prints)) {
    const field = pathText(path);
    if (visible.hidden.some((secret) => secret.length === path.length && startsWith(path, secret))) {
      findings.fault(at, `It prints ${field}, which is private. Test it with {% if ${field} %} instead.`);
    } else if (path[0] === "scope" && ID_LIKE.test(path.findLast((key) => key !== ITEM) ?? "")) {
      const message = `It prints ${field}, which looks like an id. If the model needs none, make it private.`;
      findings.warn(at, message, "id-printed");
    }
    yield;
  }
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((key, at) => path[at] === key);
}
