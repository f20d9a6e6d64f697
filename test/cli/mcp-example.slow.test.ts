import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import t from "tap";
import { mullion } from "../support/command.js";
import { folderWith } from "../support/folder.js";
import { inRepository } from "../support/programs.js";

t.test("a list that the MCP SDK saved is offered", async (t) => {
  const dir = folderWith(t, { "agents/a.md": "---\nofferTools: [library__*]\n---\nHelp." });
  const [save, server] = ["save-tools", "library-server"].map((name) =>
    inRepository(`examples/mcp/${name}.mjs`),
  );
  await promisify(execFile)(process.execPath, [
    save,
    join(dir, "tools/library.json"),
    process.execPath,
    server,
  ]);

  const { stdout, stderr } = await mullion([
    "turn",
    dir,
    "--agent",
    "a",
    "--brief",
    "Renew my loan.",
    "--json",
  ]);
  t.equal(stderr, "");
  t.same(JSON.parse(stdout).receipt.catalogue, {
    total: 2,
    loaded: ["library__renew_loan", "library__find_book"],
  });
});
