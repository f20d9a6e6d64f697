import type { Problem } from "../../../schemas/common.js";
import { parseJson } from "../text/json.js";
import { currentKey, noteRefusal } from "./key.js";

export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** Any failure, in the shape that the server gives its own. */
export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem;
  return localProblem("Something went wrong", error instanceof Error ? error.message : String(error));
}

function localProblem(title: string, detail: string, status = 0): Problem {
  return { type: "about:blank", title, status, detail, defect: "" };
}

interface Options {
  readonly body?: unknown;
  readonly signal?: AbortSignal;
  /** The server does the work once, however often it is sent under this. */
  readonly idempotencyKey?: string;
}

/** The reply as it was written, for where a parse could reorder keys. */
export async function sendForText(
  method: string,
  url: string,
  { body, signal, idempotencyKey }: Options = {},
): Promise<string> {
  const key = currentKey();
  const headers = new Headers();
  if (key !== undefined) headers.set("authorization", `Bearer ${key}`);
  if (idempotencyKey !== undefined) headers.set("idempotency-key", idempotencyKey);
  if (body !== undefined) headers.set("content-type", "application/json");

  const response = await fetch(url, {
    method,
    headers,
    signal,
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => {
    throw new ApiError(
      localProblem("No answer from the server", "Check that Mullion is running, then try again."),
    );
  });
  const text = await response.text();
  if (response.ok) return text;

  if (response.status === 401) noteRefusal(key);
  const isProblem = response.headers.get("content-type")?.includes("problem+json");
  const { status } = response;
  throw new ApiError(
    isProblem
      ? (JSON.parse(text) as Problem)
      : localProblem(`The server answered ${status}`, text.slice(0, 300), status),
  );
}

export async function send<Reply>(method: string, url: string, options?: Options): Promise<Reply> {
  const text = await sendForText(method, url, options);
  return (text === "" ? undefined : parseJson(text)) as Reply;
}
