import type { Page, PageQuery } from "../../../schemas/common.js";
import type { StateParams, StateRequest, StateValue, SubjectParams } from "../../../schemas/subject.js";
import { Defect, defectAt, defectFrom } from "../../core/defect.js";
import type { StateBlock } from "../../core/definition.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import { notFound } from "../../core/not-found.js";
import type { StoredEntry } from "../../store/store.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { listEntries, readEntry } from "./entries.js";

/** A block of a subject, and the label or version that declares it. */
type StateTarget = StateParams & { readonly version?: string };

export async function listState(
  runtime: Runtime,
  owner: SubjectParams,
  query: PageQuery,
  call?: Call,
): Promise<Page<StateValue>> {
  await requireApp(runtime, owner.app, call);
  const page = await listEntries(runtime, owner, "state", readPage(query, "state"));
  return toPage(page, toStateValue, "state");
}

/** A value can be read, and deleted, even after its block has left the definition. */
export async function readState(runtime: Runtime, target: StateTarget, call?: Call): Promise<StateValue> {
  await requireApp(runtime, target.app, call);
  const entry = await readEntry(runtime, target, "state", target.block);
  if (entry) return toStateValue(entry);
  await findBlock(runtime, target);
  throw new Defect(
    "not-found",
    `The subject has no value for the state block ${JSON.stringify(target.block)}. Give it one with PUT.`,
  );
}

/** The value is stored as it was sent. Defaults belong to a version, so each turn applies its own. */
export async function putState(
  runtime: Runtime,
  target: StateTarget,
  { value }: StateRequest,
  call?: Call,
): Promise<StateValue> {
  await requireApp(runtime, target.app, call);
  if (value === undefined) throw defectAt("request-invalid", "/value", 'Send the value as {"value": …}.');
  const checked = (await findBlock(runtime, target)).check(value);
  if ("issues" in checked) {
    throw defectFrom(
      "state-invalid",
      `The value does not match the schema of the state block ${JSON.stringify(target.block)}.`,
      checked.issues.map(({ path, message }) => ({ path: `/value${path}`, message })),
    );
  }
  const now = runtime.now();
  await change(runtime, target, now, stringifyExact({ value }));
  return { block: target.block, value, updatedAt: new Date(now).toISOString() };
}

/** Clearing a block that is already clear is no fault, but naming one that does not exist is. */
export async function deleteState(runtime: Runtime, target: StateTarget, call?: Call): Promise<void> {
  await requireApp(runtime, target.app, call);
  if ((await change(runtime, target, runtime.now())) === "missing") await findBlock(runtime, target);
}

/** The value may hold `RawJson`. */
export function toStateValue(entry: StoredEntry): StateValue {
  const { value } = parseExact(entry.json) as { value: unknown };
  return { block: entry.key, value, updatedAt: new Date(entry.updatedAt).toISOString() };
}

async function findBlock(runtime: Runtime, { app, version, block }: StateTarget): Promise<StateBlock> {
  const { state } = (await runtime.versions.resolve(app, version)).definition;
  const found = state.get(block);
  if (!found) throw notFound("state block", block, state.keys());
  return found;
}

function change(runtime: Runtime, { app, subject, block }: StateTarget, now: number, json?: string) {
  const newId = runtime.newId();
  return runtime.store.subjects.change({ app, subject, kind: "state", key: block, json, newId, now });
}
