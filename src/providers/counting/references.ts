import { isObject, stringifyExact } from "../../base/json.js";

// References that double at each level would grow without end, so past these they are left as they are.
const INLINED = { chars: 400_000, depth: 64 };
const UNROLLED = { chars: 8000, depth: 32 };

const DEFINITIONS = new Set(["$defs", "definitions"]);

/**
 * A schema with each local `$ref` replaced by its target. With `unroll`, one that leads back to itself is
 * followed again and again, as Gemini's bill for such a schema shows.
 */
export function inlineReferences(root: unknown, { unroll = false } = {}): unknown {
  const spent = { inlined: 0, unrolled: 0 };

  const mayFollow = (reference: string, followed: readonly string[], depth: number): boolean =>
    followed.includes(reference)
      ? unroll && spent.unrolled < UNROLLED.chars && depth < UNROLLED.depth
      : spent.inlined < INLINED.chars && followed.length < INLINED.depth && depth < INLINED.depth;

  const inline = (value: unknown, followed: readonly string[], depth: number): unknown => {
    if (Array.isArray(value)) return value.map((item) => inline(item, followed, depth + 1));
    if (!isObject(value)) return value;

    const { $ref: reference, ...siblings } = value;
    if (typeof reference === "string" && mayFollow(reference, followed, depth)) {
      const target = targetOf(reference, root);
      if (isObject(target)) {
        spent[followed.includes(reference) ? "unrolled" : "inlined"] += stringifyExact(target).length;
        return inline({ ...target, ...siblings }, [...followed, reference], depth);
      }
    }
    const members = Object.entries(value).filter(([key]) => !DEFINITIONS.has(key));
    return Object.fromEntries(members.map(([key, member]) => [key, inline(member, followed, depth + 1)]));
  };
  return inline(root, [], 0);
}

function targetOf(reference: string, root: unknown): unknown {
  const [start, ...path] = reference.split("/");
  if (start !== "#") return undefined;
  return path.reduce((parent: unknown, segment) => {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  }, root);
}
