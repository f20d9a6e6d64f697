import type { FastifyInstance, FastifyPluginAsync, RouteOptions } from "fastify";
import { stringify } from "yaml";
import { buildDocument, type Document } from "./reference/document.js";
import { renderPage } from "./reference/page.js";

/** The routes that the reference describes. The list fills as they are registered. */
export function collectOperations(app: FastifyInstance): readonly RouteOptions[] {
  const operations: RouteOptions[] = [];
  app.addHook("onRoute", (route) => {
    if (route.method !== "HEAD" && route.schema?.operationId && !route.schema.hide) operations.push(route);
  });
  return operations;
}

const HEADING = "# Generated from schemas/ and routes/ by scripts/openapi.ts. Do not edit.\n";
const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

interface ReferenceOptions {
  readonly operations: readonly RouteOptions[];
}

/** Both pages are made from the routes that are being served, when they are first asked for. */
export const referenceRoutes: FastifyPluginAsync<ReferenceOptions> = async (app, { operations }) => {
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

  app.get("/docs", open, (_request, reply) => {
    page ??= renderPage(described());
    reply.type("text/html; charset=utf-8").header("content-security-policy", PAGE_POLICY).send(page);
  });

  app.get("/", open, (_request, reply) => void reply.redirect("docs"));
};
