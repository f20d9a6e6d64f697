import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fastifyStatic from "@fastify/static";
import type { FastifyPluginAsync, FastifyReply } from "fastify";

// Compiled, this file is in dist/routes. Run from source, ../studio is Studio's own source.
const BUILD = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../dist/studio" : "../studio", import.meta.url),
);

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With no policy allowed, the browser refuses any string that would be parsed as markup or code.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
};

const NOT_BUILT = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Studio is not built</title>
<h1>Studio is not built</h1>
<p>Run <code>npm run build</code> in the repository, then reload this page. The server need not restart.</p>
<p>The API works without it: see the <a href="/docs">reference</a>.</p>
</html>
`;

const FILE = /^(assets\/)?\w[\w-]*\.\w+$/;

/** Studio's built files. Any other path below /studio is a view, which the page itself finds. */
export const studioPages: FastifyPluginAsync<{ root?: string }> = async (app, { root = BUILD }) => {
  await app.register(fastifyStatic, { root, serve: false, cacheControl: false });

  function serve(reply: FastifyReply, path: string): FastifyReply {
    reply.headers(HEADERS).header("cache-control", "no-cache");
    if (!existsSync(join(root, "index.html")))
      return reply.code(503).type("text/html; charset=utf-8").send(NOT_BUILT);
    if (!FILE.test(path)) return reply.sendFile("index.html");
    // An asset's name holds the hash of its content.
    if (path.startsWith("assets/") && existsSync(join(root, path)))
      reply.header("cache-control", "public, max-age=31536000, immutable");
    return reply.sendFile(path);
  }

  const page = { config: { access: "open" }, schema: { hide: true } } as const;
  app.get("/studio", page, (_request, reply) => serve(reply, ""));
  app.get<{ Params: { "*": string } }>("/studio/*", page, (request, reply) =>
    serve(reply, request.params["*"]),
  );
};
