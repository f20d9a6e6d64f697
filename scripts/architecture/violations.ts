import { posix } from "node:path";
import ts from "typescript";
import { RULES, type Rule, STEPS } from "./rules.js";

// The entry points, which wire the rooms together.
const ROOMLESS = /^src\/(config\/|in-process\/)?[^/]+$/;

const IMPURE_GLOBALS = new Set(
  [
    "performance Temporal crypto process console fetch WebSocket require eval global globalThis",
    "setTimeout setInterval setImmediate queueMicrotask Promise",
  ].flatMap((names) => names.split(" ")),
);

/** Each place where a file breaks its folder's rule, as `path:line: what. Why.` */
export function violationsIn(path: string, text: string): string[] {
  const rule = RULES.find(({ folder }) => path.startsWith(folder));
  if (!rule) return ROOMLESS.test(path) ? [] : [`${path}:1: is in no room. Add its folder to the rules.`];
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    const fault = importFault(node, path, rule) ?? (rule.pure ? impurity(node) : undefined);
    if (fault) {
      const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
      found.push(`${path}:${line}: ${fault}. ${rule.reason}`);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

function importFault(node: ts.Node, path: string, rule: Rule): string | undefined {
  const { from, typeOnly } = importOf(node) ?? {};
  if (!from) return undefined;
  if (!ts.isStringLiteralLike(from)) return "imports a computed name, which cannot be checked";
  const name = from.text;
  if (!name.startsWith(".")) {
    const isOurs = name.split("/")[0] === "mullion";
    const refused = isOurs || rule.notPackages?.test(name) || rule.onlyPackages?.includes(name) === false;
    return refused ? `imports ${name}` : undefined;
  }
  const target = posix.join(posix.dirname(path), name);
  if (STEPS.files.includes(target) && !typeOnly && path !== STEPS.runBy) {
    return `runs ${target} outside ${STEPS.runBy}`;
  }
  const allowed = [rule.folder, ...rule.imports, ...((typeOnly && rule.types) || [])];
  return allowed.some((prefix) => target.startsWith(prefix)) ? undefined : `imports ${target}`;
}

function importOf(node: ts.Node): { from?: ts.Node; typeOnly?: boolean } | undefined {
  if (ts.isImportDeclaration(node))
    return { from: node.moduleSpecifier, typeOnly: node.importClause?.isTypeOnly };
  if (ts.isExportDeclaration(node)) return { from: node.moduleSpecifier, typeOnly: node.isTypeOnly };
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
    return { from: node.argument.literal, typeOnly: true };
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    return { from: node.arguments[0] };
  return undefined;
}

function impurity(node: ts.Node): string | undefined {
  if (node.kind === ts.SyntaxKind.AsyncKeyword || ts.isAwaitExpression(node)) return "waits";
  if (!ts.isIdentifier(node) || !isReference(node)) return undefined;
  const { parent, text } = node;
  const member = ts.isPropertyAccessExpression(parent) ? parent.name.text : undefined;
  if (text === "Date") {
    const isGivenTime = ts.isNewExpression(parent) && Boolean(parent.arguments?.length);
    return isGivenTime || member === "parse" || member === "UTC" ? undefined : "reads the clock";
  }
  if (text === "Math") return member === undefined || member === "random" ? "uses randomness" : undefined;
  return IMPURE_GLOBALS.has(text) ? `uses ${text}` : undefined;
}

/** Not a type, nor the name of a member or of something being declared. */
function isReference(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  return !ts.isTypeReferenceNode(parent) && !("name" in parent && parent.name === node);
}
