import { lstat, mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { dirArgument } from "./options.js";
import { STARTER } from "./starter.js";
import { oneLine, print } from "./terminal.js";

export function initCommand(): Command {
  return new Command("init")
    .description("start an app's folder; it never overwrites a file")
    .addArgument(dirArgument())
    .action(init);
}

async function init(dir: string): Promise<void> {
  const taken = await findTaken(dir);
  if (taken) throw new Error(`${taken} already exists, so nothing was written. Choose another folder.`);

  const files = Object.entries(STARTER).map(([name, text]) => ({ path: join(dir, name), text }));
  // Folders first: where one cannot be made, no file has been written.
  for (const { path } of files) await mkdir(dirname(path), { recursive: true });
  for (const { path, text } of files) {
    await writeFile(path, text, { flag: "wx" });
    print(`Wrote ${oneLine(path)}`);
  }
  const quoted = oneLine(/^[\w./-]+$/.test(dir) ? dir : `'${dir.replaceAll("'", "'\\''")}'`);
  print(`
Next:
  mullion turn ${quoted} --agent assistant --scope '{"displayName":"Ada"}'
  mullion serve ${quoted} --watch`);
}

/** A file that the starter would replace, or compete with. */
async function findTaken(dir: string): Promise<string | undefined> {
  const { ROOT_FILE } = await import("../definition/folder/index.js");
  const present = await readdir(dir).catch(({ code }: NodeJS.ErrnoException) =>
    code === "ENOTDIR" ? undefined : [],
  );
  if (!present) return dir;
  for (const name of [...present.filter((found) => ROOT_FILE.test(found)), ...Object.keys(STARTER)]) {
    if (await lstat(join(dir, name)).catch(() => undefined)) return join(dir, name);
  }
  return undefined;
}
