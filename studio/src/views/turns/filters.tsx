import { useState } from "react";
import { hrefWith, navigate } from "../../shell/location.js";
import { TextField } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { Link } from "../../ui/link.js";
import "./filters.css";

export const FILTERS = ["agent", "session", "subject", "tag", "since", "until"] as const;
export type Filter = Record<(typeof FILTERS)[number], string>;

/** The address holds an instant; the control, the reader's own wall clock. */
function toWallClock(instant: string): string {
  const date = new Date(instant);
  return Number.isNaN(date.getTime())
    ? ""
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const toInstant = (wallClock: string): string => new Date(wallClock).toJSON() ?? "";

const shown = (filter: Filter): Filter => ({
  ...filter,
  since: toWallClock(filter.since),
  until: toWallClock(filter.until),
});

export function Filters({ filter }: { filter: Filter }) {
  const [typed, setTyped] = useState(() => shown(filter));
  const [applied, setApplied] = useState(filter);
  if (FILTERS.some((name) => filter[name] !== applied[name])) {
    setApplied(filter);
    setTyped(shown(filter));
  }
  const bind = (name: keyof Filter) => ({
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });
  const apply = (): void =>
    navigate(hrefWith({ ...typed, since: toInstant(typed.since), until: toInstant(typed.until) }));
  return (
    <Form label="Filters" className="filters" onSubmit={apply}>
      <TextField label="Agent" {...bind("agent")} />
      <TextField label="Session" {...bind("session")} />
      <TextField label="Subject" {...bind("subject")} />
      <TextField label="Tag" placeholder="key:value" {...bind("tag")} />
      <TextField label="Since" type="datetime-local" {...bind("since")} />
      <TextField label="Until" type="datetime-local" {...bind("until")} />
      <button>Find</button>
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
