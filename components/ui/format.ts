import { plural } from "@/lib/platform/words";

export { formatNumber, humanize, plural } from "@/lib/platform/words";

/** A length of time in its largest unit: "40 s", "12 min", "5 h", "7 d". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(Math.abs(milliseconds) / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.round(minutes / 60);
  return hours < 48 ? `${hours} h` : `${Math.round(hours / 24)} d`;
}

const PERIODS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** An exact length of time, as it follows "any" or "the last": "hour", "90 minutes". */
export function formatPeriod(seconds: number): string {
  const [unit, size] = Object.entries(PERIODS).find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return seconds === size ? unit : plural(seconds / size, unit);
}

const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatTime(time: string): string {
  return dateTime.format(new Date(time));
}

/** An id begins with its time, so its end tells Plans apart. */
export function shortPlanName(id: string): string {
  return `Plan …${id.slice(-6)}`;
}
