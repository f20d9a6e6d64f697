import { z } from "zod";
import { Name } from "./common.js";

const LONGEST_TIMER = 2 ** 31 - 1;

/** No message quotes a value: a URL or a key in the wrong place is still a secret. */
export const Upstream = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "Expected an http:// or https:// URL.", abort: true })
    .refine(
      (url) => !/^[^/]*\/\/[^/?#]*@/.test(url),
      "A URL may hold no user or password. Give the key apart.",
    ),
  key: z
    .string()
    .regex(/^[!-~]+$/, "A key is printable ASCII with no spaces.")
    .optional(),
  apps: z.array(Name).optional(),
  timeoutMs: z.int().min(1).max(LONGEST_TIMER).optional(),
});

/** The operator's upstreams, by name. */
export const Upstreams = z.record(Name, Upstream);
