import { Command } from "commander";
import { figure } from "../core/defect.js";
import { counted, note, oneLine, print } from "./terminal.js";

const PROGRESS_EVERY_MS = 1000;

export function copyCommand(): Command {
  return new Command("copy")
    .description("copy a store into an empty one, such as from SQLite to PostgreSQL")
    .argument("<from>", "a SQLite file or a postgres:// URL")
    .argument("<to>", "a new SQLite file, or the URL of a database with nothing of Mullion's in it")
    .action(async (from: string, to: string) => {
      const { copyStore, describeStore } = await import("../store/index.js");
      let shownAt = -Infinity;
      const rows = await copyStore(from, to, ({ table, copied, total }) => {
        if (copied < total && performance.now() - shownAt < PROGRESS_EVERY_MS) return;
        shownAt = performance.now();
        note(`${Math.floor((100 * copied) / total)}%  ${figure(copied)} of ${figure(total)} rows (${table})`);
      });
      print(`Copied ${counted(rows, "row")} to ${oneLine(describeStore(to))}.`);
    });
}
