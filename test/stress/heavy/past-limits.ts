import { gzipSync } from "node:zlib";
import { listOf, mapOf } from "../rig/random.ts";
import { DOUBLING, encoded, turn } from "./app.ts";

const withScope = (json) =>
  encoded(["POST", "/turns", `{"brief":"Hi","scope":{"name":"Ada","more":${json}}}`]);

/** A fault in a schema is one issue among others, and names its limit in its message. */
export const limitNamedBy = ({ body }) => body.limit ?? /\((\w+)\)/.exec(body.issues?.[0].message)?.[1];

/** For each limit that one request can pass at its default, requests that do: `[limit, name, make]`. */
export const PAST_LIMITS = [
  ["bodyBytes", "A 40 MB body", () => encoded(turn({ brief: "a".repeat(40e6) }))],
  [
    "bodyBytes",
    "1 GB in 1 MB of gzip",
    () => {
      const member = gzipSync(Buffer.alloc(10e6, " "));
      return ["POST", "/turns", Buffer.concat(listOf(100, () => member)), { "content-encoding": "gzip" }];
    },
  ],
  ["nestingDepth", "Lists a million deep", () => withScope("[".repeat(1e6) + "]".repeat(1e6))],
  [
    "messages",
    "200,001 messages",
    () => encoded(turn({ history: listOf(200_001, () => ({ role: "user" })) })),
  ],
  ["listLength", "100,000 documents", () => encoded(turn({ documents: listOf(1e5, () => ({ text: "a" })) }))],
  ["nameLength", "A 1 MB session name", () => encoded(turn({ session: "a".repeat(1e6) }))],
  [
    "schemaNodes",
    "40 doubling references",
    () => encoded(turn({ deliverable: { description: "All.", schema: DOUBLING } })),
  ],
  ["templateMs", "A looping template", () => encoded(turn({ scope: { rounds: listOf(5000, Number) } }))],
  [
    "templateOutput",
    "A template that prints 5 MB",
    () => encoded(turn({ scope: { name: "a ".repeat(2.5e6) } })),
  ],
  ["jsonValues", "10 million values", () => withScope(`[${"0,".repeat(1e7)}0]`)],
  ["objectKeys", "200,000 keys", () => withScope(JSON.stringify(mapOf(2e5, () => 0)))],
  ["headerBytes", "A 40 kB header", () => ["GET", "/turns", undefined, { cookie: "a".repeat(40_000) }]],
];
