// Writes openapi.yaml from the routes and their schemas. With --check, fails where the file has drifted.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { buildApp } from "../src/app.js";
import { startRuntime } from "../src/runtime/runtime.js";
import { openStore } from "../src/store/index.js";

const file = new URL("../openapi.yaml", import.meta.url);

const store = await openStore();
const app = buildApp({ runtime: startRuntime({ store }) });
const { statusCode, body } = await app.inject("/openapi.yaml");
await app.close();
await store.close();
if (statusCode !== 200) throw new Error(`The document could not be built: ${body}`);

if (!process.argv.includes("--check")) {
  writeFileSync(file, body);
} else if (!existsSync(file) || readFileSync(file, "utf8") !== body) {
  console.error("openapi.yaml is out of date. Run: node --import tsx scripts/openapi.ts");
  process.exitCode = 1;
}
