import type { Edit } from "../../schemas/diff.js";

/** What one server answered in one scenario, by request. */
export type Answers = ReadonlyMap<string, { readonly status: number; readonly body?: unknown }>;

/** The fields of an answer that a scenario needs for its next request. They are absent in a refusal. */
export interface Reply {
  readonly id?: string;
  readonly nextCursor?: string;
  readonly lastSeq?: number;
}

/** Sends a request, such as `POST /turns`. `about` tells it from the others in the report. */
export type Call = (about: string, route: string, body?: unknown, headers?: object) => Promise<Reply>;
export type Scenario = (call: Call) => Promise<void>;

const ID = /[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}/g;
const TIME = /"(createdAt|updatedAt|finishedAt)":"[^"]+"/g;
const CURSOR = /(?<="nextCursor":"|[?&]cursor=)[\w-]+/g;

/** A word diff gets coarser when its time runs out, so it is compared by the two texts that it spells. */
function spellEdits(key: string, value: unknown): unknown {
  if (key !== "edits" || !Array.isArray(value)) return value;
  const without = (left: string) => value.map(({ op, text }: Edit) => (op === left ? "" : text)).join("");
  return { before: without("add"), after: without("remove") };
}

/** Runs a scenario. Ids, times and cursors, which no two runs share, are replaced in what it returns. */
export async function record(url: string, scenario: Scenario): Promise<Answers> {
  const answers = new Map<string, { status: number; body?: unknown }>();
  // An id is named after the request that first showed it, so one more or less renames no other.
  const names = new Map<string, string>();

  await scenario(async (about, route, body, headers) => {
    const [method, path] = route.split(" ");
    const response = await fetch(url + path, {
      method,
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const request = `${about}: ${route.replace(ID, "{id}").replace(CURSOR, "{cursor}")}`;
    if (answers.has(request)) throw new Error(`Two requests are called "${request}".`);
    const name = (id: string) => names.get(id) ?? names.set(id, `<id of ${about}>`).get(id) ?? id;
    const plain = text.replace(ID, name).replace(TIME, '"$1":"<time>"').replace(CURSOR, "<cursor>");
    answers.set(request, {
      status: response.status,
      ...(text && { body: JSON.parse(plain, spellEdits) }),
    });
    return text ? (JSON.parse(text) as Reply) : {};
  });
  return answers;
}
