export type Period = { key: string; label: string; interval: "hour" | "day"; length: number };

export const PERIODS = [
  { key: "24h", label: "Last 24 hours", interval: "hour", length: 24 },
  { key: "7d", label: "Last 7 days", interval: "day", length: 7 },
  { key: "30d", label: "Last 30 days", interval: "day", length: 30 },
  { key: "90d", label: "Last 90 days", interval: "day", length: 90 },
] as const satisfies readonly Period[];

const HOUR_MS = 60 * 60 * 1000;
const HOURS = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAYS = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** Days begin at the reader's own midnight. */
export function queryOf({ interval, length }: Period): { since: string; interval: Period["interval"] } {
  const start = new Date();
  if (interval === "day") start.setHours(-24 * (length - 1), 0, 0, 0);
  else start.setTime((Math.floor(start.getTime() / HOUR_MS) - (length - 1)) * HOUR_MS);
  return { since: start.toISOString(), interval };
}

/** A day is named by its noon, because its start is an hour off after the clocks have changed. */
export function labelOf({ interval }: Period, start: string): string {
  return interval === "day" ? DAYS.format(Date.parse(start) + 12 * HOUR_MS) : HOURS.format(Date.parse(start));
}
