// Runs the named test files in this one process, in order, each as a subtest that it takes for tap's root.
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import tap from "tap";

const FILE_TIMEOUT_MS = 600_000;

register("./own-root.js", import.meta.url);

// Taken out of argv, since tap puts the arguments in the name of each t.testdir().
for (const file of process.argv.splice(2)) {
  void tap.test(file, { timeout: FILE_TIMEOUT_MS }, async (t) => {
    Object.assign(globalThis, { rootOfTestFile: t });
    await import(pathToFileURL(file).href);
  });
}
// A test that failed half-way may have left a server listening.
tap.on("end", () => setImmediate(() => process.exit()));
