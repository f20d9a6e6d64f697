import type {
  App,
  AppItem,
  Label,
  LabelRequest,
  NamedSkill,
  Registered,
  VersionItem,
} from "../../../schemas/app.js";
import type { Page, PageQuery } from "../../../schemas/common.js";
import { notFound } from "../../core/not-found.js";
import { readPage, toPage } from "../cursor.js";
import type { Runtime } from "../runtime.js";
import { appFor, type Call } from "../access.js";
import { unknownApp } from "./versions.js";

/**
 * An app's versions by label. A mistyped app is `not-found` wherever it is named: otherwise a write would
 * vanish, and an erasure would succeed without erasing.
 */
export async function requireApp(
  { store }: Runtime,
  app: string,
  call?: Call,
): Promise<ReadonlyMap<string, string>> {
  appFor(call, app);
  const labels = await store.definitions.readLabels(app);
  if (labels.size === 0) throw await unknownApp(store, app, call);
  return labels;
}

export async function registerApp(
  runtime: Runtime,
  app: string,
  definition: unknown,
  label?: string,
): Promise<Registered> {
  const { version, warnings } = await runtime.versions.register(app, definition, label);
  return { app, version, warnings: [...warnings] };
}

export async function listApps(runtime: Runtime, query: PageQuery, call?: Call): Promise<Page<AppItem>> {
  const { definitions } = runtime.store;
  const wanted = readPage(query, "apps");
  const own = appFor(call, undefined);
  const page = own === undefined ? await definitions.listApps(wanted) : { items: [own] };
  const items: AppItem[] = [];
  for (const app of page.items) {
    const labels = await definitions.readLabels(app);
    if (labels.size > 0) items.push({ app, labels: Object.fromEntries(labels) });
  }
  return toPage({ ...page, items }, (item) => item, "apps");
}

export async function readApp(runtime: Runtime, app: string, name = "live", call?: Call): Promise<App> {
  const labels = await requireApp(runtime, app, call);
  // The label is looked up here so that `version` and `labels` agree even while a release is spreading.
  const { version, data, warnings } = await runtime.versions.resolve(app, labels.get(name) ?? name);
  const stored = await runtime.store.definitions.read(app, version);
  if (!stored) throw notFound("version", version);
  return {
    app,
    version,
    labels: Object.fromEntries(labels),
    definition: data,
    warnings: [...warnings],
    createdAt: new Date(stored.createdAt).toISOString(),
    ...(runtime.versions.served.has(app) && { served: true }),
  };
}

export async function listVersions(
  runtime: Runtime,
  app: string,
  query: PageQuery,
  call?: Call,
): Promise<Page<VersionItem>> {
  const labels = [...(await requireApp(runtime, app, call))];
  const page = await runtime.store.definitions.listVersions(app, readPage(query, "versions"));
  const toItem = ({ version, createdAt }: { version: string; createdAt: number }): VersionItem => ({
    version,
    labels: labels.filter(([, named]) => named === version).map(([label]) => label),
    createdAt: new Date(createdAt).toISOString(),
  });
  return toPage(page, toItem, "versions");
}

export async function setLabel(runtime: Runtime, wanted: Label & LabelRequest, call?: Call): Promise<Label> {
  const { app, label } = wanted;
  await requireApp(runtime, app, call);
  return { app, label, version: await runtime.versions.setLabel(app, label, wanted.version, wanted.basedOn) };
}

export async function readSkill(
  runtime: Runtime,
  { app, name, version: wanted }: { app: string; name: string; version?: string },
  call?: Call,
): Promise<NamedSkill> {
  await requireApp(runtime, app, call);
  const { definition, version } = await runtime.versions.resolve(app, wanted);
  const skill = definition.skills.get(name);
  if (!skill) throw notFound("skill", name, definition.skills.keys());
  return { name, description: skill.description, instructions: skill.instructions, version };
}
