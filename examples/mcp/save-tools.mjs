// Saves an MCP server's tools into an app's folder: node save-tools.mjs FILE COMMAND [ARGUMENTS…]
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [file, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "save-tools", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));

const tools = [];
let cursor;
do {
  const page = await client.listTools({ cursor });
  tools.push(...page.tools);
  cursor = page.nextCursor;
} while (cursor);
await client.close();

await mkdir(dirname(file), { recursive: true });
await writeFile(file, `${JSON.stringify({ tools }, null, 2)}\n`);
