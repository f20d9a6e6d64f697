import { DEFECTS } from "../pipeline/problem.js";
import { nameIn, type Schema } from "./components.js";
import type { Document, Entry } from "./document.js";
import { commandsFor, EXAMPLE_APP } from "./examples.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

/** Stands in the page for the server's address, which differs from reader to reader. */
export const BASE = "{base}";

const KEYS =
  "This server asks for a key. Put one in your shell with `export MULLION_KEY=…`. The examples need an " +
  `\`admin\` key: \`MULLION_ADMIN_KEY\`, or one made for the app \`${EXAMPLE_APP}\`.`;
const NO_KEYS = "This server asks for no key. The roles below apply once `MULLION_ADMIN_KEY` is set.";
const EXAMPLES =
  "Each example runs as copied, in a POSIX shell and in any order. Its dimmed lines make what it needs, " +
  `in the app \`${EXAMPLE_APP}\`. No other app is changed.`;

/** The reference as one page that loads nothing. `keys`: whether this server asks for one. */
export function renderPage(document: Document, keys: boolean): string {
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
${paragraphs(EXAMPLES)}${paragraphs(keys ? KEYS : NO_KEYS)}
<p class="links"><a href="openapi.yaml">openapi.yaml</a><a href="studio">Studio</a></p></header>
${each(groups, (group) => {
  const operations = each(group.entries, (entry) =>
    renderOperation(entry, document, commandsFor(entry, entries, BASE, keys)),
  );
  return `<h2>${escape(group.name)}</h2>${paragraphs(group.description)}${operations}`;
})}
<h2 id="defects">Defects</h2>${renderDefects()}
<h2 id="schemas">Schemas</h2>
${each(Object.entries(schemas), ([name, schema]) => {
  const content = paragraphs(schema.description) + renderFields(schema);
  return `<section class="schema" id="schema-${name}"><h3>${name}</h3>${content}</section>`;
})}
</main><script>${SCRIPT}</script></body></html>`;
}

function renderOperation(
  { method, path, operation }: Entry,
  document: Document,
  { setUp, command }: ReturnType<typeof commandsFor>,
): string {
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
  const commands =
    each(setUp, (line) => `<span class="set-up">${escape(line)}\n</span>`) + highlight(command);

  return `<section class="operation" id="${operation.operationId}"><div>
<h3>${escape(operation.summary)}</h3><p class="route">${badge(method)}<code>${escape(path)}</code></p>
${paragraphs(operation.description)}
${parameters && `<h4>Parameters</h4><dl>${parameters}</dl>`}
${bodyFields ? `<h4>Body</h4>${renderFields(bodyFields)}` : ""}
<h4>Answer</h4>${answered}${defects && `<h4>Defects</h4><p class="defects">${defects}</p>`}
</div><div class="samples">${sample('Request<button hidden aria-live="polite">Copy</button>', commands)}
${shown?.example ? sample(`Answer ${shown.status}`, highlight(JSON.stringify(shown.example, null, 2))) : ""}</div></section>`;
}

function sample(caption: string, html: string): string {
  const marked = html.replaceAll(BASE, `<span class="base">${BASE}</span>`);
  return `<figure><figcaption>${caption}</figcaption><pre tabindex="0">${marked}</pre></figure>`;
}

function highlight(text: string): string {
  return escape(text).replace(/^( *)(&quot;\w+&quot;):/gm, "$1<i>$2</i>:");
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
