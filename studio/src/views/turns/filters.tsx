import { href, hrefWith, navigate } from "../../shell/location.js";
import { TextField } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { Link } from "../../ui/link.js";
import { useDraft } from "../../ui/use-draft.js";
import { TimeField, toInstant, toWallClock } from "./time-field.js";

/** Set by links, such as Overview's. Each shows as a chip that removes it. */
const LINKED = ["model", "version", "cut", "warning", "feedback", "traceId"] as const;

export const FILTERS = ["q", "agent", "session", "subject", "tag", "since", "until", ...LINKED] as const;
export type Filter = Record<(typeof FILTERS)[number], string>;

const TURN_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function Filters({ app, filter }: { app: string; filter: Filter }) {
  const [typed, setTyped] = useDraft({
    ...filter,
    since: toWallClock(filter.since, "since"),
    until: toWallClock(filter.until, "until"),
  });
  const bind = <Name extends keyof Filter>(name: Name) => ({
    value: typed[name],
    onChange: (value: (typeof typed)[Name]) => setTyped({ ...typed, [name]: value }),
  });
  function apply(): void {
    const q = typed.q.trim();
    const range = { since: toInstant(typed.since, "since"), until: toInstant(typed.until, "until") };
    navigate(TURN_ID.test(q) ? href("turn", { app, turn: q }) : hrefWith({ ...typed, q, ...range }));
  }
  return (
    <Form label="Filters" className="filters" onSubmit={apply}>
      <TextField label="Search" type="search" placeholder="Words, or a whole id" {...bind("q")} />
      <TextField label="Agent" {...bind("agent")} />
      <TextField label="Session" {...bind("session")} />
      <TextField label="Subject" {...bind("subject")} />
      <TextField label="Tag" placeholder="key:value" {...bind("tag")} />
      <TimeField label="Since" {...bind("since")} />
      <TimeField label="Until" {...bind("until")} />
      <button>Find</button>
      {LINKED.filter((name) => filter[name]).map((name) => (
        <Link key={name} className="button" title="Remove this filter" to={hrefWith({ [name]: undefined })}>
          {name}: {filter[name].slice(0, 32)} ×
        </Link>
      ))}
      {Object.values(filter).some(Boolean) && (
        <Link
          className="button quiet"
          to={hrefWith(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}
        >
          Clear
        </Link>
      )}
    </Form>
  );
}
