const figures = new Intl.NumberFormat("en-US");
const times = new Intl.DateTimeFormat("en-US", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

export const figure = (value: number): string => figures.format(value);

export const signed = (value: number): string =>
  value === 0 ? "0" : `${value > 0 ? "+" : "−"}${figure(Math.abs(value))}`;

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${figure(value)} ${value === 1 ? one : many}`;

export const share = (part: number, whole: number): number => (whole > 0 ? Math.min(1, part / whole) : 0);

export function percent(part: number, whole: number): string {
  const value = share(part, whole) * 100;
  return value > 0 && value < 1 ? "<1%" : `${Math.floor(value)}%`;
}

export const localTime = (time: string): string => times.format(new Date(time));

export const shortVersion = (version: string): string => version.slice(0, 8);

/** An id starts with its time, so its end tells it from its neighbours. */
export const shortId = (id: string): string => id.slice(-8);

const compactFigures = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const compact = (value: number): string => compactFigures.format(value);

/** A turn may cost a fraction of a cent. */
export const dollars = (value: number): string =>
  value.toLocaleString("en-US", {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: value > 0 && value < 0.1 ? 4 : 2,
  });
