import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import t from "tap";

t.test("infers the types of scope and state, in the example too", async (t) => {
  const [tsc, project] = ["../../node_modules/typescript/bin/tsc", "types"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const { stdout, status } = spawnSync(process.execPath, [tsc, "--project", project], { encoding: "utf8" });
  t.same({ stdout, status }, { stdout: "", status: 0 });
});
