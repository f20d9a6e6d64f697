// Runs the files in TEST_FILES in this one process, in order, each as a subtest that it takes for tap's root.
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import tap from "tap";

const FILE_TIMEOUT_MS = 600_000;

register("./own-root.js", import.meta.url);

// Not arguments, since tap puts those in the name of each t.testdir(), which would grow too long.
for (const file of JSON.parse(process.env.TEST_FILES ?? "[]") as string[]) {
  void tap.test(file, { timeout: FILE_TIMEOUT_MS }, async (t) => {
    Object.assign(globalThis, { rootOfTestFile: t });
    await import(pathToFileURL(file).href);
  });
}
// A test that failed half-way may have left a server listening.
tap.on("end", () => setImmediate(() => process.exit()));
