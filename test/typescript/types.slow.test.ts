import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import t from "tap";

const timeout = 300_000;
t.setTimeout(timeout);

t.test("infers the types of scope and state, in the example too", { timeout }, async (t) => {
  const [tsc, project] = ["../../node_modules/typescript/bin/tsc", "types"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const { stdout, status } = spawnSync(process.execPath, [tsc, "--project", project], { encoding: "utf8" });
  t.same({ stdout, status }, { stdout: "", status: 0 });
});
