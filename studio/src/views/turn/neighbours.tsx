import type { TurnItem } from "../../../../schemas/turn.js";
import { withQuery } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { href } from "../../shell/location.js";
import { Link } from "../../ui/link.js";
import type { TurnHead } from "./use-turn.js";

const MOST_READ = 1000;
const MOST_AT_ONE_INSTANT = 50;

// Turns are listed newest first, so the next is looked for in ever longer spans of time.
const SPANS_MS = [1e3, 6e4, 36e5, 864e5, 1e12];

/** The turns before and after this one: in its session, or else in its app. */
async function neighboursOf({ id, app, session, createdAt }: TurnHead, signal: AbortSignal) {
  const after = (ms: number): string => new Date(Date.parse(createdAt) + ms).toISOString();
  async function beside(by: number, range: { since?: string; until: string }, most: number) {
    const { items } = await readAll<TurnItem>(withQuery("/turns", { app, session, ...range }), signal, most);
    const at = items.findIndex((turn) => turn.id === id);
    return at < 0 ? undefined : items[at + by];
  }
  const previous = await beside(1, { until: after(1) }, MOST_AT_ONE_INSTANT);
  let next: TurnItem | undefined;
  for (const span of SPANS_MS) next ??= await beside(-1, { since: createdAt, until: after(span) }, MOST_READ);
  return { Previous: previous, Next: next };
}

export function Neighbours({ turn }: { turn: TurnHead }) {
  const { value = {} } = useLoad<Record<string, TurnItem | undefined>>(turn.id, (signal) =>
    neighboursOf(turn, signal),
  );
  return Object.entries(value).map(
    ([name, other]) =>
      other && (
        <Link
          key={name}
          className="button small"
          to={href("turn", { app: turn.app, turn: other.id })}
          title={other.preview}
        >
          {name} turn
        </Link>
      ),
  );
}
