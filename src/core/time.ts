import { defectAt } from "./defect.js";
import { Passage } from "./passage.js";

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d):(\d\d)(?:\.(\d+))?([Zz]|[+-]\d\d:?\d\d)$/;

/** Milliseconds since the epoch. `path` names the field in a defect. */
export function parseTime(text: string, path: string): number {
  const [, date, clock, seconds = "", fraction = "", offset = ""] = RFC_3339.exec(text) ?? [];
  const milliseconds = fraction.padEnd(3, "0").slice(0, 3);
  const local = `${date}T${clock}:${seconds === "60" ? "59" : seconds}.${milliseconds}`;
  const time = Date.parse(local + offset.toUpperCase());
  // Date.parse takes 30 February, and moves it into March.
  if (!Number.isNaN(time) && new Date(`${local}Z`).toISOString().startsWith(local)) return time;
  throw defectAt(
    "request-invalid",
    path,
    `${JSON.stringify(text.slice(0, 64))} is not an RFC 3339 time. Write it like 2026-03-01T09:30:00Z, ` +
      "with Z or an offset at the end (in a URL, + is %2B).",
  );
}

interface Zone {
  readonly format: Intl.DateTimeFormat;
  last?: { readonly minute: number; readonly passage: Passage };
}

const ZONES_KEPT = 1000;
const zones = new Map<string, Zone>();

/** The text of `sys.time`. */
export function describeTime(now: number, timeZone = "UTC"): Passage {
  const zone = zoneNamed(timeZone);
  const minute = Math.floor(now / 60_000);
  if (zone.last?.minute === minute) return zone.last.passage;

  const parts = new Map(zone.format.formatToParts(now).map(({ type, value }) => [type, value]));
  const date = `${parts.get("year")?.padStart(4, "0")}-${parts.get("month")}-${parts.get("day")}`;
  const offset = parts.get("timeZoneName")?.replace(/^GMT$/, "GMT+00:00").replace("GMT", "UTC");
  const where = timeZone === "UTC" ? timeZone : `${timeZone} (${offset})`;
  const text = `Current time: ${parts.get("weekday")} ${date} ${parts.get("hour")}:${parts.get("minute")} ${where}.`;
  zone.last = { minute, passage: Passage.of(text) };
  return zone.last.passage;
}

/** A time moved by its zone's offset, so that its UTC date and clock are the local ones. */
export function localTime(time: number, timeZone = "UTC"): number {
  if (timeZone === "UTC") return time;
  const [, sign, hours = 0, minutes = 0] =
    /GMT(.)(\d\d):(\d\d)/.exec(zoneNamed(timeZone).format.format(time)) ?? [];
  return time + (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

function zoneNamed(timeZone: string): Zone {
  let zone = zones.get(timeZone);
  if (!zone) {
    zone = { format: formatIn(timeZone) };
    if (zones.size >= ZONES_KEPT) zones.clear();
    zones.set(timeZone, zone);
  }
  return zone;
}

function formatIn(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", {
      timeZone,
      weekday: "long",
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZoneName: "longOffset",
    });
  } catch {
    const message = `${JSON.stringify(timeZone)} is not an IANA time zone. Write it like Europe/Paris.`;
    throw defectAt("request-invalid", "/timeZone", message);
  }
}
