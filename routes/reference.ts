import { hash } from "node:crypto";
import type { FastifyInstance, FastifyPluginAsync, FastifyRequest, RouteOptions } from "fastify";
import { stringify } from "yaml";
import { buildDocument, type Document } from "./reference/document.js";
import { BASE, renderPage } from "./reference/page.js";
import { SCRIPT } from "./reference/script.js";

/** The routes that the reference describes. The list fills as they are registered. */
export function collectOperations(app: FastifyInstance): readonly RouteOptions[] {
  const operations: RouteOptions[] = [];
  app.addHook("onRoute", (route) => {
    if (route.method !== "HEAD" && route.schema?.operationId && !route.schema.hide) operations.push(route);
  });
  return operations;
}

const HEADING = "# Generated from schemas/ and routes/ by scripts/openapi.ts. Do not edit.\n";
const PAGE_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; " +
  `script-src 'sha256-${hash("sha256", SCRIPT, "base64")}'`;

interface ReferenceOptions {
  readonly operations: readonly RouteOptions[];
  /** Whether callers need a key. */
  readonly keys: boolean;
}

/** Both pages are made from the routes that are being served, when they are first asked for. */
export const referenceRoutes: FastifyPluginAsync<ReferenceOptions> = async (app, { operations, keys }) => {
  const open = { config: { access: "open" } } as const;
  let document: Document | undefined;
  let yaml: string | undefined;
  let page: string | undefined;
  const described = () => (document ??= buildDocument(operations));

  app.get("/openapi.yaml", open, (_request, reply) => {
    // Many generators read YAML 1.1, in which `no` and a bare date are not strings.
    yaml ??= HEADING + stringify(described(), { aliasDuplicateObjects: false, lineWidth: 0, version: "1.1" });
    reply.type("application/yaml; charset=utf-8").send(yaml);
  });

  app.get("/docs", open, (request, reply) => {
    page ??= renderPage(described(), keys);
    // The page names the address that this reader used, so no shared cache may keep it.
    reply.headers({ "content-security-policy": PAGE_POLICY, "cache-control": "private" });
    reply.type("text/html; charset=utf-8").send(page.replaceAll(BASE, baseOf(request)));
  });

  app.get("/", open, (_request, reply) => void reply.redirect("docs"));
};

/** The address that the reader used, as far as headers tell. It goes into a shell, so it is plain or not used. */
function baseOf({ headers, socket }: FastifyRequest): string {
  const forwarded = (part: string) => headers[`x-forwarded-${part}`]?.toString().split(",")[0]?.trim();
  const base = `${forwarded("proto") ?? "http"}://${forwarded("host") ?? headers.host ?? ""}${forwarded("prefix") ?? ""}`;
  return /^https?:\/\/[\w.:[\]-]+(\/[\w./~%-]*)?$/.test(base)
    ? base.replace(/\/$/, "")
    : `http://localhost:${socket.localPort}`;
}
