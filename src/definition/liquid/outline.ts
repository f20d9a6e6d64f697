import {
  AssignTag,
  CycleTag,
  EchoTag,
  ForTag,
  Output,
  RawTag,
  TablerowTag,
  Token,
  TypeGuards,
  Value,
  type Filter,
  type Template,
} from "liquidjs";
import { isDateFilter, takesExpression } from "./filters.js";
import { parseExpression } from "./template.js";

/** Stands in a path for an item of a list. */
export const ITEM = Symbol("item");

/** A variable and the keys below it, as far as they are known before the template runs. */
export type Path = readonly (string | typeof ITEM)[];

/** What can be told of a template without running it. */
export interface Outline {
  readonly reads: Path[];
  /** The reads whose value can reach the output. */
  readonly prints: Path[];
  /** The text that it gives whatever the variables hold. */
  fixedText: string;
  readsClock: boolean;
}

/** What a value is made from. It is the very value of `same`, where that is known. */
interface Origin {
  readonly from: readonly Path[];
  readonly same?: Path;
}

type Names = ReadonlyMap<string, Origin>;

const UNKNOWN: Origin = { from: [] };
const PRINTING = [Output, EchoTag, CycleTag];

// liquidjs has an analysis of its own, which sees neither into `where_exp` nor through `for` and `assign`.
export function outlineOf(parsed: Template[] | Value): Outline {
  const reader = new Reader();
  if (parsed instanceof Value) reader.value(parsed, new Map());
  else {
    reader.templates(parsed, new Map());
    reader.outline.fixedText = parsed.map(fixedTextOf).join("");
  }
  const { outline, assigned } = reader;
  // In a loop, a variable may be read above the line that sets it.
  return {
    ...outline,
    reads: outline.reads.filter(
      ([root]) => root === "scope" || root === "value" || !assigned.has(String(root)),
    ),
  };
}

function fixedTextOf(template: Template): string {
  if (template instanceof RawTag) return template.render();
  return TypeGuards.isHTMLToken(template.token) ? template.token.getContent() : "";
}

class Reader {
  readonly outline: Outline = { reads: [], prints: [], fixedText: "", readsClock: false };
  readonly assigned = new Map<string, Origin>();

  templates(templates: readonly Template[], names: Names): void {
    for (const template of templates) {
      const origins = Array.from(template.arguments?.() ?? [], (argument) => this.value(argument, names));
      const [first = UNKNOWN] = origins;
      if (PRINTING.some((tag) => template instanceof tag)) {
        this.outline.prints.push(...origins.flatMap(({ from }) => from));
      }
      for (const { content: name } of template.localScope?.() ?? []) {
        const origin = template instanceof AssignTag ? first : UNKNOWN;
        const earlier = this.assigned.get(name);
        this.assigned.set(name, earlier ? { from: distinct([...earlier.from, ...origin.from]) } : origin);
      }
      const children = template.children?.(false, true).next().value as Template[] | undefined;
      this.templates(children ?? [], namesInside(template, first, names));
      // liquidjs would ignore what it cannot read, such as the end of {{ count + 1 }}.
      if (TypeGuards.isOutputToken(template.token)) parseExpression(template.token.content);
    }
  }

  value(value: unknown, names: Names): Origin {
    if (!(value instanceof Value)) return this.token(value, names);
    const { postfix } = value.initial;
    const joins = postfix.filter((token) => TypeGuards.isOperatorToken(token) && token.operator !== "not");
    if (postfix.filter((token) => !TypeGuards.isOperatorToken(token)).length !== joins.length + 1) {
      // liquidjs would take the first operand and ignore the rest.
      const written = postfix.toSorted((a, b) => a.begin - b.begin).map((token) => token.getText());
      throw new Error(`an operator or a value is missing in ${JSON.stringify(written.join(" "))}`);
    }
    const operands = postfix.map((token) => this.token(token, names));
    // With an operator, only true or false comes out.
    let origin = operands.length === 1 ? (operands[0] ?? UNKNOWN) : UNKNOWN;
    if (isDateFilter(value.filters[0]?.name ?? "") && ["now", "today"].includes(quoted(postfix[0]) ?? "")) {
      this.outline.readsClock = true;
    }
    for (const filter of value.filters) origin = this.filter(filter, origin, names);
    return origin;
  }

  private filter({ name, args }: Filter, input: Origin, names: Names): Origin {
    const given = args.map((arg) => this.token(Array.isArray(arg) ? arg[1] : arg, names));
    const [first, second] = [quoted(args[0]), quoted(args[1])];
    if (takesExpression(name) && first !== undefined && second !== undefined) {
      this.value(parseExpression(second), new Map([...names, [first, itemOf(input)]]));
    }
    if (/^(where|reject)(_exp)?$|^(sort|sort_natural|reverse|uniq|compact)$/.test(name)) return input;
    return { from: distinct([input, ...given].flatMap(({ from }) => from)) };
  }

  private token(token: unknown, names: Names): Origin {
    if (!(token instanceof Token)) return UNKNOWN;
    if (TypeGuards.isRangeToken(token)) for (const end of [token.lhs, token.rhs]) this.token(end, names);
    if (!TypeGuards.isPropertyAccessToken(token)) return UNKNOWN;

    const keys = token.props.map((prop) => {
      if (TypeGuards.isNumberToken(prop)) return ITEM;
      if (TypeGuards.isWordToken(prop) || TypeGuards.isQuotedToken(prop)) return prop.content;
      this.token(prop, names);
      return undefined;
    });
    const whole = !keys.includes(undefined);
    const [root, ...below] = (whole ? keys : keys.slice(0, keys.indexOf(undefined))) as Path;
    if (token.variable || typeof root !== "string" || root === "continue") return UNKNOWN;

    const local = names.get(root) ?? this.assigned.get(root);
    if (local && !local.same) return local;
    const path = [...(local?.same ?? [root]), ...below];
    this.outline.reads.push(path);
    return { from: [path], same: whole ? path : undefined };
  }
}

function namesInside(template: Template, collection: Origin, names: Names): Names {
  if (!(template instanceof ForTag || template instanceof TablerowTag)) return names;
  const loop = template instanceof ForTag ? "forloop" : "tablerowloop";
  return new Map([...names, [loop, UNKNOWN], [template.variable, itemOf(collection)]]);
}

function itemOf({ from, same }: Origin): Origin {
  return { from, same: same && [...same, ITEM] };
}

function distinct(paths: readonly Path[]): Path[] {
  return [...new Set(paths)];
}

function quoted(token: unknown): string | undefined {
  return token instanceof Token && TypeGuards.isQuotedToken(token) ? token.content : undefined;
}

export function pathText(path: Path): string {
  return path.map((key, at) => (key === ITEM ? "[]" : at === 0 ? key : `.${key}`)).join("");
}
