import { DEFECTS } from "../pipeline/problem.js";
import { nameIn, type Schema } from "./components.js";
import type { Document, Operation } from "./document.js";
import { STYLE } from "./style.js";

interface Entry {
  readonly method: string;
  readonly path: string;
  readonly operation: Operation;
}

/** The reference as one page that needs no script and loads nothing. */
export function renderPage(document: Document): string {
  const entries = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
  const groups = document.tags.map((tag) => ({
    ...tag,
    entries: entries.filter(({ operation }) => operation.tags?.[0] === tag.name),
  }));
  const { schemas } = document.components;
  const link = ({ method, operation }: Entry) =>
    `<a href="#${operation.operationId}">${badge(method)}<span>${escape(operation.summary)}</span></a>`;

  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Mullion API</title><link rel="icon" href="data:,"><style>${STYLE}</style></head><body>
<nav aria-label="Operations"><a class="brand" href="#top">Mullion API</a>
${each(groups, (group) => `<p>${escape(group.name)}</p>${each(group.entries, link)}`)}
<p>Reference</p><a href="#defects">Defects</a><a href="#schemas">Schemas</a></nav>
<main><header id="top"><h1>Mullion API</h1>${paragraphs(document.info.description)}
<p class="links"><a href="openapi.yaml">openapi.yaml</a><a href="studio">Studio</a></p></header>
${each(groups, (group) => {
  const operations = each(group.entries, (entry) => renderOperation(entry, document));
  return `<h2>${escape(group.name)}</h2>${paragraphs(group.description)}${operations}`;
})}
<h2 id="defects">Defects</h2>${renderDefects()}
<h2 id="schemas">Schemas</h2>
${each(Object.entries(schemas), ([name, schema]) => {
  const content = paragraphs(schema.description) + renderFields(schema);
  return `<section class="schema" id="schema-${name}"><h3>${name}</h3>${content}</section>`;
})}
</main></body></html>`;
}

function renderOperation(entry: Entry, document: Document): string {
  const { method, path, operation } = entry;
  const body = operation.requestBody?.content["application/json"]?.schema;
  const bodyFields = body?.$ref ? document.components.schemas[nameIn(body.$ref)] : body;
  const parameters = each(operation.parameters ?? [], ({ name, schema, description, ...place }) =>
    renderField(name, { ...schema, description }, `${place.in}${place.required ? ", required" : ""}`),
  );
  const answers = Object.entries(operation.responses)
    .filter(([status]) => status.startsWith("2"))
    .map(([status, { content = {} }]) => ({ status, ...Object.values(content)[0] }));
  const answered = each(
    answers,
    ({ status, schema }) => `<p><b>${status}</b> ${schema ? typeOf(schema) : "No body"}</p>`,
  );
  const defects = each(operation["x-defects"], (name) => `<a href="#${name}">${name}</a>`);
  const shown = answers.at(-1);

  return `<section class="operation" id="${operation.operationId}"><div>
<h3>${escape(operation.summary)}</h3><p class="route">${badge(method)}<code>${escape(path)}</code></p>
${paragraphs(operation.description)}
${parameters && `<h4>Parameters</h4><dl>${parameters}</dl>`}
${bodyFields ? `<h4>Body</h4>${renderFields(bodyFields)}` : ""}
<h4>Answer</h4>${answered}${defects && `<h4>Defects</h4><p class="defects">${defects}</p>`}
</div><div class="samples">${sample("Request", curl(entry, document.servers[0]?.url ?? ""))}
${shown?.example ? sample(`Answer ${shown.status}`, JSON.stringify(shown.example, null, 2)) : ""}</div></section>`;
}

function curl({ method, path, operation }: Entry, server: string): string {
  const example = operation.requestBody?.content["application/json"]?.example;
  const query = (operation.parameters ?? [])
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name }) => `${name}={${name}}`);
  const url = `${server}${path}${query.length > 0 ? "?" : ""}${query.join("&")}`;
  const variables = url.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}"${variables}"`,
    operation["x-access"] !== "open" && '-H "Authorization: Bearer $KEY"',
    operation.requestBody && '-H "Content-Type: application/json"',
    operation.requestBody && `-d '${JSON.stringify(example ?? {}, null, 2).replaceAll("'", "'\\''")}'`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

function sample(title: string, text: string): string {
  const marked = escape(text).replace(/^( *)(&quot;\w+&quot;):/gm, "$1<i>$2</i>:");
  return `<figure><figcaption>${title}</figcaption><pre tabindex="0">${marked}</pre></figure>`;
}

function renderDefects(): string {
  const rows = each(Object.entries(DEFECTS), ([name, { status, title, remedy }]) => {
    const meaning = prose(`${title}. ${remedy}`);
    return `<div id="${name}"><dt><code>${name}</code><small>${status}</small></dt><dd>${meaning}</dd></div>`;
  });
  return `<p>Every error is a ${typeOf({ $ref: "Problem" })}. Its <code>detail</code> says what to do.</p><dl>${rows}</dl>`;
}

function renderFields(schema: Schema): string {
  if (!schema.properties) return `<p>${typeOf(schema)}</p>`;
  const fields = each(Object.entries(schema.properties), ([name, field]) =>
    renderField(name, field, schema.required?.includes(name) ? "required" : ""),
  );
  return `<dl>${fields}</dl>`;
}

function renderField(name: string, schema: Schema, note: string): string {
  const values = schema.enum
    ? ` One of ${schema.enum.map((value) => `\`${String(value)}\``).join(", ")}.`
    : "";
  const inner = schema.items ?? schema;
  const head = `<code>${escape(name)}</code><small>${typeOf(schema)}</small>${note && `<em>${note}</em>`}`;
  const detail = prose((schema.description ?? "") + values) + (inner.properties ? renderFields(inner) : "");
  return `<div><dt>${head}</dt><dd>${detail}</dd></div>`;
}

function typeOf(schema: Schema): string {
  if (schema.nullable) return `${typeOf({ ...(schema.allOf?.[0] ?? schema), nullable: false })} or null`;
  if (schema.$ref) return `<a href="#schema-${nameIn(schema.$ref)}">${nameIn(schema.$ref)}</a>`;
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (typeof schema.additionalProperties === "object") return `map of ${typeOf(schema.additionalProperties)}`;
  return escape(schema.format ?? schema.type ?? "any JSON");
}

function badge(method: string): string {
  return `<b class="method ${method.toLowerCase()}">${method}</b>`;
}

function each<Item>(items: readonly Item[], render: (item: Item) => string): string {
  return items.map(render).join("");
}

function paragraphs(text = ""): string {
  return each(text.split("\n\n").filter(Boolean), (paragraph) => `<p>${prose(paragraph)}</p>`);
}

/** Descriptions are Markdown that uses only code spans. */
function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, "<code>$1</code>");
}

function escape(text = ""): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}
