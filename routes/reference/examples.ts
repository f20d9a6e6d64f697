import type { Entry } from "./document.js";

/** Examples have an app of their own, so that none changes an app that is in use. */
export const EXAMPLE_APP = "docs-example";

/** What stands for each name in a path or a query. A `$` marks a shell variable that an earlier call sets. */
const NAMES: Readonly<Record<string, string>> = {
  app: EXAMPLE_APP,
  agent: "support",
  label: "draft",
  name: "returns",
  session: "chat-1",
  subject: "ada",
  block: "profile",
  step: "1",
  q: "order",
  groupBy: "agent",
  id: "$ID",
  against: "$ID",
};

/** The calls that make what an example acts on, in order. Each is run where the id and path match. */
const SET_UP: readonly (readonly [operationId: string, neededBy: RegExp])[] = [
  ["putApp", /\{app\}|\/turns|askStudioModel/],
  ["putLabel", /^replayTurns /],
  ["appendMessages", /\{session\}|\/(sessions|subjects|search)$|\{subject\}$/],
  ["putSummary", /^getSummary /],
  ["putState", /^(get|list|delete)State /],
  ["addMemory", /^(list|edit|delete)Memory /],
  ["openTurn", /\/turns|\/(replays|usage|advice)$|askStudioModel/],
  ["stepTurn", /^(get|list)Steps? /],
];

/** Shell commands that work in any order and on any server: each example first makes what it needs. */
export function commandsFor(entry: Entry, all: readonly Entry[], base: string, keys: boolean) {
  const name = `${entry.operation.operationId} ${entry.path}`;
  const earlier = SET_UP.filter(
    ([id, neededBy]) => neededBy.test(name) && id !== entry.operation.operationId,
  ).flatMap(([id]) => all.filter(({ operation }) => operation.operationId === id));
  const setUp = earlier.map((call) => {
    const command = `curl -sS ${argumentsOf(call, base, keys).join(" ")}`;
    const makesId = /^(openTurn|addMemory)$/.test(call.operation.operationId ?? "");
    return makesId ? `ID=$(${command} | cut -d'"' -f4)` : `${command} >/dev/null`;
  });
  return { setUp, command: `curl ${argumentsOf(entry, base, keys, 2).join(" \\\n  ")}` };
}

function argumentsOf({ method, path, operation }: Entry, base: string, keys: boolean, indent = 0): string[] {
  const query = (operation.parameters ?? [])
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name }) => `${name}={${name}}`);
  const target = `${path}${query.length > 0 ? "?" : ""}${query.join("&")}`;
  const url = base + target.replace(/\{(\w+)\}/g, (_, name: string) => NAMES[name] ?? name);
  const example = operation.requestBody?.content["application/json"]?.example ?? {};
  const own = { openTurn: { app: EXAMPLE_APP }, askStudioModel: { turn: "$ID" } };
  const body = Object.entries(own).find(([id]) => id === operation.operationId)?.[1];
  const json = JSON.stringify({ ...body, ...example, ...body }, null, indent);
  return [
    `${method === "GET" ? "" : `-X ${method} `}"${url}"`,
    keys && operation["x-access"] !== "open" && '-H "Authorization: Bearer $MULLION_KEY"',
    operation.requestBody && '-H "Content-Type: application/json"',
    operation.requestBody && `-d '${json.replaceAll("'", "'\\''").replace("$ID", `'"$ID"'`)}'`,
  ].filter((part) => typeof part === "string");
}
