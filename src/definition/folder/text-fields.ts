/**
 * Where a definition holds text. YAML would make numbers of `1.10` and `007`, and nothing of the `null` in
 * `type: [string, null]`; in these places the value is taken as it was typed.
 */
const TEXT_FIELDS = pointerPattern([
  "/ambient/private/*",
  "/ambient/sections/*/(id|text)",
  "/state/*/render",
  "/tools/*/(description|title|examples/*|when|view)",
  "/skills/*/(name|description|instructions)",
  "/workspace/(identity|path|memory|memoryFiles/*|files/*/(name|text))",
  "/(defaults|agents/*)/(model|upstream|toolChoice/name|(summarise|embeddings)/(upstream|model|prompt))",
  "/agents/*/(name|description|prompt|(variables|skills|useSkills|offerSkills|tools|offerTools|state)(/*)?)",
]);

const IN_A_SCHEMA = /^\/(ambient\/scope|state\/[^/]*\/schema|tools\/[^/]*\/inputSchema)(?=\/)/;

/** Keywords that hold subschemas, each with the steps from it to one of them. */
const SUBSCHEMAS = [
  "/(properties|patternProperties|dependentSchemas|\\$defs|definitions|allOf|anyOf|oneOf|prefixItems)/*",
  "/(items|additionalProperties|unevaluatedProperties|propertyNames|contains|not|if|then|else)",
];
const inSchema = (keywords: string) => pointerPattern([`(${SUBSCHEMAS.join("|")})*/(${keywords})`]);
const TEXT_KEYWORDS = inSchema("title|description|pattern|format|required/*");
const TYPE_KEYWORD = inSchema("type(/*)?");
const VALUE_KEYWORDS = inSchema("const|default|(enum|examples)/*");

function pointerPattern(patterns: readonly string[]): RegExp {
  return new RegExp(`^(${patterns.join("|").replaceAll("/*", "/[^/]*")})$`);
}

/** `ofStringSchema` says that the nearest enclosing map has `type: string`. */
export function holdsText(path: string, value: unknown, ofStringSchema: boolean): boolean {
  const schema = IN_A_SCHEMA.exec(path);
  if (!schema) return value !== null && TEXT_FIELDS.test(path);
  const within = path.slice(schema[0].length);
  if (value === null) return TYPE_KEYWORD.test(within);
  return TEXT_KEYWORDS.test(within) || (ofStringSchema && VALUE_KEYWORDS.test(within));
}
