/** The periods that an English text names. All times here are local ones, written as if they were UTC. */

export interface Period {
  readonly from: number;
  readonly to: number;
  /** Below 1 for a reading that is less likely than another. */
  readonly weight: number;
}

const DAY = 86_400_000;
const MOST_MENTIONS = 4;
const YEARS_BACK = 12;

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const NUMBERS = "a one two three four five six seven eight nine ten eleven twelve".split(" ");

const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|sept)\\b\\.?`;
const DATE = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const AND_YEAR = `(?:,? ?(?:of )?${YEAR})?`;
const UNIT = "(?<unit>day|week|month|year)";
// "May", "March" and a number are words too, so alone they need one of these.
const LEAD = "(?:in|during|of|from|since|around|last|this|early|late|mid)[ -]";

type Parts = Readonly<Partial<Record<string, string>>>;
type Reader = (parts: Parts, today: number) => Period[];

const form = (pattern: string, read: Reader) => ({ pattern: new RegExp(`\\b${pattern}\\b`, "gi"), read });

const BY_CALENDAR = [
  String.raw`${YEAR}[-/](?<month>[01]?\d)(?:[-/](?<day>[0-3]?\d))?`,
  `${DATE} (?:of )?${MONTH}${AND_YEAR}`,
  `${MONTH} ${DATE}${AND_YEAR}`,
  `${MONTH},? (?:of )?${YEAR}`,
  LEAD + MONTH,
  LEAD + YEAR,
].map((pattern) => form(pattern, byCalendar));

const FROM_TODAY = [
  form("(?:the )?day before yesterday", (_, today) => [unitsAgo("day", 2, today)]),
  form("(?:yesterday|last night)", (_, today) => [unitsAgo("day", 1, today)]),
  // "Today" alone is seldom about what was said.
  form("(?:earlier today|this morning)", (_, today) => [unitsAgo("day", 0, today)]),
  form(`(?<count>\\d{1,3}|${NUMBERS.join("|")}) ${UNIT}s? ago`, ({ count, unit = "" }, today) => [
    unitsAgo(unit, numberOf(count), today),
  ]),
  form(
    `(?:the last|past) (?:(?<count>\\d{1,3}|few|${NUMBERS.join("|")}) )?${UNIT}s?(?! of)`,
    (parts, today) => [{ ...unitsAgo(parts.unit ?? "", numberOf(parts.count), today), to: today + DAY }],
  ),
  form(`(?<which>last|this) ${UNIT}(?! of)`, ({ which, unit = "" }, today) => [
    unitsAgo(unit, which === "last" ? 1 : 0, today),
  ]),
  form(`(?:last|on) (?<weekday>${WEEKDAYS.join("|")}|weekend)`, ({ weekday = "" }, today) => {
    const isWeekend = weekday === "weekend";
    const back = (weekdayOf(today) - (isWeekend ? 6 : WEEKDAYS.indexOf(weekday)) + 7) % 7 || 7;
    return [{ from: today - (back + Number(isWeekend)) * DAY, to: today - (back - 1) * DAY, weight: 1 }];
  }),
];

/** Also gives the text without its phrases such as "last week", which mean another time in each message. */
export function periodsIn(text: string, now: number): { periods: Period[]; rest: string } {
  const today = Math.floor(now / DAY) * DAY;
  const mentions: Period[][] = [];
  const without = (forms: typeof FROM_TODAY, whole: string): string =>
    forms.reduce((left, { pattern, read }) => {
      for (const { groups = {} } of left.toLowerCase().matchAll(pattern))
        if (mentions.length < MOST_MENTIONS) mentions.push(read(groups, today));
      return left.replace(pattern, " ");
    }, whole);
  const rest = without(FROM_TODAY, text);
  without(BY_CALENDAR, rest);
  return { periods: mentions.flat(), rest };
}

function byCalendar({ year, month, day }: Parts, today: number): Period[] {
  const named = MONTHS.findIndex((name) => month !== undefined && name.startsWith(month));
  const [m, d] = [named < 0 ? Number(month ?? 1) - 1 : named, Number(day ?? 1)];
  const inYear = (y: number, weight = 1): Period => ({
    from: Date.UTC(y, m, d),
    to: day ? Date.UTC(y, m, d + 1) : Date.UTC(y, month ? m + 1 : 12),
    weight,
  });
  if (m < 0 || m > 11) return [];
  if (year) return [inYear(Number(year))];
  const thisYear = new Date(today).getUTCFullYear();
  const latest = inYear(thisYear).from <= today ? thisYear : thisYear - 1;
  return Array.from({ length: YEARS_BACK }, (_, back) => inYear(latest - back, back === 0 ? 1 : 0.5));
}

function unitsAgo(unit: string, count: number, today: number): Period {
  const date = new Date(today);
  const startOf = (back: number): number => {
    if (unit === "day") return today - back * DAY;
    if (unit === "week") return today - (weekdayOf(today) + 7 * back) * DAY;
    if (unit === "month") return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - back);
    return Date.UTC(date.getUTCFullYear() - back, 0);
  };
  return { from: startOf(count), to: startOf(count - 1), weight: 1 };
}

const weekdayOf = (day: number): number => (new Date(day).getUTCDay() + 6) % 7;

function numberOf(count = "a"): number {
  return count === "few" ? 3 : Number(count) || Math.max(1, NUMBERS.indexOf(count));
}
