import { existsSync } from "node:fs";
import { Command } from "commander";
import { Role } from "../../schemas/keys.js";
import { DEFAULT_DB, FLAGS } from "../config/flags.js";
import { createKey, type KeyInfo, listKeys, revokeKey } from "../runtime/apps/keys.js";
import type { KeyStore } from "../store/store.js";
import { appFlag, flag } from "./options.js";
import { newStoreNote, note, print, printJson, table } from "./terminal.js";

interface StoreOptions {
  readonly db: string;
  readonly json?: boolean;
}

export function keysCommand(): Command {
  const keys = new Command("keys").description("create, list and revoke the keys of apps");
  const onStore = (usage: string) =>
    keys.command(usage).addOption(flag(FLAGS.db.flag, FLAGS.db.description).default(DEFAULT_DB));

  onStore("create")
    .description("make a key and print it, once")
    .addOption(appFlag())
    .addOption(
      flag("--role <role>", "run turns, read windows, or administer the app")
        .choices(Role.options)
        .default("run"),
    )
    .addOption(flag("--name <text>", "a note of who holds it"))
    .addOption(flag("--json", "print the key and its record as JSON"))
    .action(async (options: StoreOptions & { app: string; role: Role; name?: string }) => {
      const { app, role, name } = options;
      if (app === "") throw new Error("--app must not be empty.");
      const made = await withKeys(options, (store) => createKey(store, { app, role, name }, Date.now()));
      if (options.json) printJson(made);
      else print(made.key);
      note(
        `Made the ${role} key ${made.id} for the app ${JSON.stringify(app)}. It cannot be shown again.\n` +
          "A server asks for keys once MULLION_ADMIN_KEY or MULLION_AUTH=keys is set.",
      );
    });

  onStore("list")
    .description("list keys, without their secrets")
    .addOption(flag("--app <name>", "only this app's"))
    .addOption(flag("--json", "print JSON"))
    .action(async (options: StoreOptions & { app?: string }) => {
      requireStore(options);
      const listed = await withKeys(options, (store) => listKeys(store, options.app));
      if (options.json) printJson(listed);
      else print(tabulate(listed));
    });

  onStore("revoke <id>")
    .description("revoke a key, given its id or the key itself")
    .action(async (idOrKey: string, options: StoreOptions) => {
      requireStore(options);
      const id = await withKeys(options, (store) => revokeKey(store, idOrKey, Date.now()));
      print(`Revoked ${id}. Servers refuse it within a second.`);
    });

  return keys;
}

// Opening a mistyped path would make an empty store and report no keys.
function requireStore({ db }: StoreOptions): void {
  if (!db.includes("://") && !existsSync(db || DEFAULT_DB))
    throw new Error(`There is no store at ${db}. Check --db.`);
}

async function withKeys<Result>(
  { db }: StoreOptions,
  use: (keys: KeyStore) => Promise<Result>,
): Promise<Result> {
  const { openStore } = await import("../store/index.js");
  const store = await openStore(db || DEFAULT_DB);
  if (store.madeAt) note(newStoreNote(store.madeAt));
  try {
    return await use(store.keys);
  } finally {
    await store.close();
  }
}

function tabulate(keys: readonly KeyInfo[]): string {
  if (keys.length === 0) return "No keys. Make one with: mullion keys create --app <name> --role run";
  const rows = keys.map((key) => [
    key.id,
    key.app,
    key.role,
    key.createdAt,
    key.revokedAt ?? "-",
    key.name ?? "",
  ]);
  return table([["ID", "APP", "ROLE", "CREATED", "REVOKED", "NAME"], ...rows]);
}
