import { STEP_REQUEST } from "../turn-examples.js";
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
  call: "gemini-2.5-flash:generateContent",
  q: "order",
  groupBy: "agent",
  id: "$ID",
  against: "$ID",
  handle: "$HANDLE",
};

interface SetUp {
  readonly call: string;
  /** Tested on an operation's id and path. */
  readonly neededBy: RegExp;
  /** The variable that it sets, and the commands that find the value in its answer. */
  readonly sets?: readonly [variable: string, filter: string];
  /** In place of the call's own example. */
  readonly body?: object;
}

const ID = ["ID", `cut -d'"' -f4`] as const;
const HANDLE = ["HANDLE", "grep -o 'handle=r[0-9][[:alnum:]_-]*' | head -1 | cut -d= -f2"] as const;
const [CALL, RESULT] = STEP_REQUEST.messages;

/** The calls that make what an example acts on, in order. */
const SET_UP: readonly SetUp[] = [
  { call: "putApp", neededBy: /\{app\}|\/turns|askStudioModel/ },
  { call: "putLabel", neededBy: /^replayTurns / },
  { call: "appendMessages", neededBy: /\{session\}|\/(sessions|subjects|search)$|\{subject\}$/ },
  { call: "putSummary", neededBy: /^getSummary / },
  { call: "putState", neededBy: /^(get|list|delete)State / },
  { call: "addMemory", neededBy: /^(list|edit|delete)Memory /, sets: ID },
  { call: "openTurn", neededBy: /\/turns|\/(replays|usage|advice)$|askStudioModel/, sets: ID },
  { call: "stepTurn", neededBy: /^(getStep|listSteps) / },
  {
    call: "stepTurn",
    neededBy: /^getResult /,
    sets: HANDLE,
    body: { messages: [CALL, { ...RESULT, content: "An order. ".repeat(100) }] },
  },
];

/** Shell commands that work in any order and on any server: each example first makes what it needs. */
export function commandsFor(entry: Entry, all: readonly Entry[], base: string, keys: boolean) {
  const { operationId } = entry.operation;
  const setUp = SET_UP.flatMap(({ call, neededBy, sets, body }) => {
    const earlier = all.find(({ operation }) => operation.operationId === call);
    if (!earlier || call === operationId || !neededBy.test(`${operationId} ${entry.path}`)) return [];
    const json = JSON.stringify(body ?? bodyOf(earlier));
    const command = `curl -sS ${argumentsOf(earlier, json, base, keys).join(" ")}`;
    return sets ? `${sets[0]}=$(${command} | ${sets[1]})` : `${command} >/dev/null`;
  });
  const json = JSON.stringify(bodyOf(entry), null, 2);
  return { setUp, command: `curl ${argumentsOf(entry, json, base, keys).join(" \\\n  ")}` };
}

function bodyOf({ operation }: Entry): object {
  const example = operation.requestBody?.content["application/json"]?.example ?? {};
  if (operation.operationId === "openTurn") return { app: EXAMPLE_APP, ...example };
  return "turn" in example ? { ...example, turn: "$ID" } : example;
}

function argumentsOf(
  { method, path, operation }: Entry,
  json: string,
  base: string,
  keys: boolean,
): string[] {
  const query = (operation.parameters ?? [])
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name }) => `${name}={${name}}`);
  const target = `${path}${query.length > 0 ? "?" : ""}${query.join("&")}`;
  const url = base + target.replace(/\{(\w+)\}/g, (_, name: string) => NAMES[name] ?? name);
  return [
    `${method === "GET" ? "" : `-X ${method} `}"${url}"`,
    keys && operation["x-access"] !== "open" && '-H "Authorization: Bearer $MULLION_KEY"',
    path.startsWith("/gateway/") && `-H 'Mullion-Scope: {"displayName":"Ada"}'`,
    operation.requestBody && '-H "Content-Type: application/json"',
    operation.requestBody && `-d '${json.replaceAll("'", "'\\''").replace("$ID", `'"$ID"'`)}'`,
  ].filter((part) => typeof part === "string");
}
