import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import { Role } from "../../schemas/keys.js";
import { DEFAULT_DB, FLAGS } from "../config/flags.js";
import { createKey, type KeyInfo, listKeys, revokeKey } from "../runtime/keys.js";
import { openStore } from "../store/index.js";
import type { KeyStore } from "../store/store.js";

interface StoreOptions {
  readonly db: string;
  readonly json?: boolean;
}

export function keysCommand(): Command {
  const keys = new Command("keys").description("create, list and revoke the keys of apps");
  const onStore = (usage: string) =>
    keys
      .command(usage)
      .addOption(new Option(FLAGS.db.flag, FLAGS.db.description).env(FLAGS.db.env).default(DEFAULT_DB));

  onStore("create")
    .description("make a key and print it, once")
    .addOption(new Option("--app <name>", "the app that it is for").env("MULLION_APP").default("default"))
    .addOption(
      new Option("--role <role>", "run turns, read windows, or administer the app")
        .choices(Role.options)
        .default("run"),
    )
    .option("--name <text>", "a note of who holds it")
    .option("--json", "print the key and its record as JSON")
    .action(async (options: StoreOptions & { app: string; role: Role; name?: string }, command: Command) => {
      const { app, role, name } = options;
      if (app === "") command.error("--app must not be empty.");
      const made = await withKeys(options, (store) => createKey(store, { app, role, name }, Date.now()));
      console.log(options.json ? JSON.stringify(made, null, 2) : made.key);
      console.error(
        `Made the ${role} key ${made.id} for the app ${JSON.stringify(app)}. It cannot be shown again.\n` +
          "A server asks for keys once MULLION_ADMIN_KEY or MULLION_AUTH=keys is set.",
      );
    });

  onStore("list")
    .description("list keys, without their secrets")
    .option("--app <name>", "only this app's")
    .option("--json", "print JSON")
    .action(async (options: StoreOptions & { app?: string }, command: Command) => {
      requireStore(options, command);
      const listed = await withKeys(options, (store) => listKeys(store, options.app));
      console.log(options.json ? JSON.stringify(listed, null, 2) : table(listed));
    });

  onStore("revoke <id>")
    .description("revoke a key, given its id or the key itself")
    .action(async (idOrKey: string, options: StoreOptions, command: Command) => {
      requireStore(options, command);
      const id = await withKeys(options, (store) => revokeKey(store, idOrKey, Date.now()));
      console.log(`Revoked ${id}. Servers refuse it within a second.`);
    });

  return keys;
}

// Opening a mistyped path would make an empty store and report no keys.
function requireStore({ db }: StoreOptions, command: Command): void {
  if (!db.includes("://") && !existsSync(db || DEFAULT_DB))
    command.error(`There is no store at ${db}. Check --db.`);
}

async function withKeys<Result>(
  { db }: StoreOptions,
  use: (keys: KeyStore) => Promise<Result>,
): Promise<Result> {
  const store = await openStore(db || DEFAULT_DB);
  try {
    return await use(store.keys);
  } finally {
    await store.close();
  }
}

function table(keys: readonly KeyInfo[]): string {
  if (keys.length === 0) return "No keys. Make one with: mullion keys create --app <name> --role run";
  const head = ["ID", "APP", "ROLE", "CREATED", "REVOKED", "NAME"];
  const cells = keys.map((key) => [
    key.id,
    key.app,
    key.role,
    key.createdAt,
    key.revokedAt ?? "-",
    key.name ?? "",
  ]);
  const rows = [head, ...cells].map((row) => row.map((cell) => JSON.stringify(cell).slice(1, -1)));
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
