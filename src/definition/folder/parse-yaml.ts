import {
  Composer,
  type CST,
  type Document,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type YAMLError,
  YAMLParseError,
} from "yaml";

export interface ParsedYaml {
  readonly documents: readonly Document[];
  readonly errors: readonly YAMLError[];
  readonly lines: LineCounter;
}

// The composer is recursive, and running out of stack inside it can abort the whole process.
const DEEPEST = 400;

export function parseYaml(text: string, isJson = false): ParsedYaml {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > DEEPEST) {
      const error = new YAMLParseError([parser.offset, parser.offset], "IMPOSSIBLE", "It is nested too deep");
      return { documents: [], errors: [error], lines };
    }
  }
  tokens.push(...parser.end());

  const composer = new Composer({
    // Named outright, so that a %YAML 1.1 line cannot bring back dates, `no` as false and 1:30 as 90.
    schema: isJson ? "json" : "core",
    resolveKnownTags: false,
    intAsBigInt: true,
    uniqueKeys: false,
  });
  const documents = [...composer.compose(tokens, true, text.length)];
  return { documents, errors: documents.flatMap(errorsOf), lines };
}

/** To the library an unknown tag is only a warning, though `!include x` would load as the text `x`. */
function errorsOf(document: Document): YAMLError[] {
  return [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
}

export function isEmpty({ contents }: Document): boolean {
  return contents === null || (isScalar(contents) && contents.value === null && !contents.source);
}
