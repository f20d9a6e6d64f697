import { timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Caller } from "../../schemas/keys.js";
import type { Runtime } from "../../src/runtime/runtime.js";
import { Defect } from "../../src/core/defect.js";
import { hashKey, KeyReader } from "../../src/runtime/apps/keys.js";
import { appFor } from "../../src/runtime/access.js";
import { type Access, callOf } from "../route.js";

/** `local` trusts this machine, `keys` asks for a key, and `none` leaves callers to a gateway. */
export type Auth =
  | { readonly mode: "local" | "none" }
  | { readonly mode: "keys"; readonly adminKey?: string; readonly metricsKey?: string };

const OPERATOR: Caller = { role: "admin" };

export function guardRoutes(app: FastifyInstance, runtime: Runtime, auth: Auth): void {
  app.decorateRequest("caller", undefined);

  if (auth.mode !== "keys") {
    app.addHook("onRequest", (request, _reply, done) => {
      request.caller = OPERATOR;
      done(auth.mode === "local" ? refuseForeign(request) : undefined);
    });
    return;
  }

  const reader = new KeyReader(runtime.store.keys, () => runtime.now());
  const [isAdminKey, isMetricsKey] = [matcher(auth.adminKey), matcher(auth.metricsKey)];
  app.addHook<{ Params: { app?: string } }>("onRequest", async (request) => {
    const access = request.is404 ? "any" : (request.routeOptions.config.access ?? "admin");
    if (access === "open") return;

    const secret = secretOf(request);
    const hash = hashKey(secret);
    if (access === "metrics" && isMetricsKey(hash)) return;
    request.caller = isAdminKey(hash) ? OPERATOR : await reader.read(secret, hash);
    if (!request.caller) {
      throw new Defect("unauthenticated", "The key is unknown or has been revoked. Send a valid one.");
    }
    authorise(request.caller, access);
    appFor(callOf(request), request.params.app);
  });
}

function matcher(key: string | undefined): (hash: string) => boolean {
  const wanted = key === undefined ? undefined : Buffer.from(hashKey(key));
  return (hash) => wanted !== undefined && timingSafeEqual(wanted, Buffer.from(hash));
}

function secretOf(request: FastifyRequest): string {
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
  const secret = bearer ?? request.routeOptions.config.keyOf?.(request);
  if (secret !== undefined) return secret;
  throw new Defect("unauthenticated", "This route needs a key. Send the header Authorization: Bearer <key>.");
}

function authorise({ role, app }: Caller, access: Access): void {
  if (access === "metrics") {
    if (app === undefined) return;
    throw new Defect("forbidden", "Metrics cover every app. Send MULLION_METRICS_KEY or MULLION_ADMIN_KEY.");
  }
  if (role === "admin" || access === "any" || access === role) return;
  const roles = access === "admin" ? "admin" : `${access} or admin`;
  throw new Defect("forbidden", `This key has the role ${role}. This route needs the role ${roles}.`);
}

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[|[\].]$/g, "");
  return name === "localhost" || name === "::1" || (isIPv4(name) && name.startsWith("127."));
}

/**
 * A web page can reach a loopback port: by a name of its own that resolves here, which shows in `Host`, or
 * directly, which shows in `Origin`.
 */
function refuseForeign({ headers: { host, origin } }: FastifyRequest): Defect | undefined {
  if (host !== undefined && !isLocalAuthority(host)) return foreign("Host");
  if (origin !== undefined && !isLocalAuthority(origin.replace(/^https?:\/\//, ""))) return foreign("Origin");
  return undefined;
}

function isLocalAuthority(authority: string): boolean {
  return isLoopback(authority.replace(/:\d+$/, ""));
}

function foreign(header: string): Defect {
  return new Defect(
    "forbidden",
    `The ${header} header is not this machine's, and with no key set only this machine is served. ` +
      "Use localhost, or set MULLION_ADMIN_KEY.",
  );
}
