// A small MCP server for a made-up lending library, to try save-tools.mjs on.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "library", version: "1.0.0" });
const saying = (text) => ({ content: [{ type: "text", text }] });

server.registerTool(
  "find_book",
  {
    title: "Find a book",
    description: "Search the shelves by title or author.",
    inputSchema: { query: z.string() },
    annotations: { readOnlyHint: true },
  },
  ({ query }) => saying(`Nothing on the shelves matches ${query}.`),
);
server.registerTool(
  "renew_loan",
  { description: "Keep a borrowed book for three more weeks.", inputSchema: { loan: z.string() } },
  ({ loan }) => saying(`Loan ${loan} is renewed.`),
);

await server.connect(new StdioServerTransport());
