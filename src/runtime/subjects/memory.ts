import type { Page, PageQuery } from "../../../schemas/common.js";
import type { MemoryEntry, MemoryParams, MemoryRequest, SubjectParams } from "../../../schemas/subject.js";
import { Defect, figure } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import type { StoredEntry } from "../../store/store.js";
import { requireApp } from "../apps/apps.js";
import { readPage, toPage } from "../cursor.js";
import { claimFor, firstResult } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import type { Call } from "../access.js";
import { listEntries, readEntry } from "./entries.js";
import { AGAIN, untilWritten } from "../until-written.js";

interface StoredMemory {
  readonly text: string;
  readonly pinned: boolean;
  readonly createdAt: number;
}

/** Oldest first. */
export async function listMemory(
  runtime: Runtime,
  owner: SubjectParams,
  query: PageQuery,
  call?: Call,
): Promise<Page<MemoryEntry>> {
  await requireApp(runtime, owner.app, call);
  const page = await listEntries(runtime, owner, "memory", readPage(query, "memory"));
  return toPage(page, toMemoryEntry, "memory");
}

export async function addMemory(
  runtime: Runtime,
  { app, subject }: SubjectParams,
  request: MemoryRequest,
  call?: Call,
): Promise<MemoryEntry> {
  await requireApp(runtime, app, call);
  const claim = await claimFor(runtime, call, app, ["subjects", subject, "memory"], request);
  const most = runtime.limits.memoryEntries;
  const entryOf = (key: string, createdAt: number) => {
    const memory: StoredMemory = { text: request.text, pinned: request.pinned ?? false, createdAt };
    return { key, json: JSON.stringify(memory), updatedAt: createdAt };
  };

  return untilWritten(async () => {
    // A retry has the same body, so the id and the time are all that its answer lacks.
    const first = await firstResult(runtime, claim);
    if (first !== undefined) return toMemoryEntry(entryOf(...(JSON.parse(first) as [string, number])));

    const now = runtime.now();
    const entry = entryOf(runtime.newId(), now);
    const outcome = await runtime.store.subjects.change({
      app,
      subject,
      kind: "memory",
      key: entry.key,
      json: entry.json,
      newId: runtime.newId(),
      most,
      now,
      claim: claim && { ...claim, resultId: JSON.stringify([entry.key, now]) },
    });
    if (outcome === "full") throw memoryIsFull(most);
    return outcome === "claimed" ? AGAIN : toMemoryEntry(entry);
  });
}

export async function editMemory(
  runtime: Runtime,
  { app, subject, id }: MemoryParams,
  request: MemoryRequest,
  call?: Call,
): Promise<MemoryEntry> {
  await requireApp(runtime, app, call);
  const old = await readEntry(runtime, { app, subject }, "memory", id);
  if (!old) throw notFound("memory entry", id);
  const { pinned, createdAt } = JSON.parse(old.json) as StoredMemory;
  const memory: StoredMemory = { text: request.text, pinned: request.pinned ?? pinned, createdAt };
  const change = { app, subject, key: id, json: JSON.stringify(memory), now: runtime.now() };
  const outcome = await runtime.store.subjects.change({
    ...change,
    kind: "memory",
    newId: runtime.newId(),
    mustExist: true,
  });
  if (outcome === "missing") throw notFound("memory entry", id);
  return toMemoryEntry({ ...change, updatedAt: change.now });
}

export async function deleteMemory(
  runtime: Runtime,
  { app, subject, id }: MemoryParams,
  call?: Call,
): Promise<void> {
  await requireApp(runtime, app, call);
  const outcome = await runtime.store.subjects.change({
    app,
    subject,
    kind: "memory",
    key: id,
    newId: runtime.newId(),
    now: runtime.now(),
  });
  if (outcome === "missing") throw notFound("memory entry", id);
}

export function toMemoryEntry(entry: Pick<StoredEntry, "key" | "json" | "updatedAt">): MemoryEntry {
  const { text, pinned, createdAt } = JSON.parse(entry.json) as StoredMemory;
  return {
    id: entry.key,
    text,
    pinned,
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(entry.updatedAt).toISOString(),
  };
}

function memoryIsFull(most: number): Defect {
  return new Defect(
    "too-large",
    `This subject has ${figure(most)} memory entries, which is the limit memoryEntries. Delete or merge some, or raise the limit.`,
    { limit: "memoryEntries" },
  );
}
