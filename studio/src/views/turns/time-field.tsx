import { Field } from "../../ui/field.js";

/** A day and perhaps a time, on the reader's own clock. */
export interface WallClock {
  readonly day: string;
  readonly time: string;
}

/** A day with no time is all of that day: a range starts with it, or ends after it. */
export type Edge = "since" | "until";

export function toInstant({ day, time }: WallClock, edge: Edge): string {
  const date = new Date(`${day}T${time || "00:00"}`);
  if (edge === "until" && !time) date.setDate(date.getDate() + 1);
  return date.toJSON() ?? "";
}

export function toWallClock(instant: string, edge: Edge): WallClock {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return { day: "", time: "" };
  const isMidnight = date.getHours() === 0 && date.getMinutes() === 0;
  if (isMidnight && edge === "until") date.setDate(date.getDate() - 1);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return { day: local.slice(0, 10), time: isMidnight ? "" : local.slice(11, 16) };
}

export function TimeField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: WallClock;
  onChange: (value: WallClock) => void;
}) {
  return (
    <Field label={label} aside={Intl.DateTimeFormat().resolvedOptions().timeZone}>
      {(control) => (
        <div className="day-and-time">
          <input
            {...control}
            type="date"
            max="9999-12-30"
            required={value.time !== ""}
            value={value.day}
            onChange={(event) => onChange({ ...value, day: event.target.value })}
          />
          <input
            type="time"
            aria-label={`${label}, time`}
            value={value.time}
            onChange={(event) => onChange({ ...value, time: event.target.value })}
          />
        </div>
      )}
    </Field>
  );
}
