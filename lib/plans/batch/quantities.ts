import type { Json } from "@/lib/platform/json";

// Numbers and dates as a batch's values spell them.

/** With a leading zero it is a code, such as a postcode. */
const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d{1,10})?$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?)?$/;

export const DAY_SECONDS = 86_400;

export function numberOf(value: Json | undefined): number | null {
  if (typeof value === "number") return value;
  return typeof value === "string" && DECIMAL.test(value) ? Number(value) : null;
}

/** In seconds: what the clock shows, and the instant. They differ by the offset. */
export function dateOf(value: Json | undefined): { clock: number; instant: number } | null {
  const [, day, time = "00:00", offset = "Z"] = (typeof value === "string" && DATE.exec(value)) || [];
  const [clock, instant] = [Date.parse(`${day}T${time}Z`), Date.parse(`${day}T${time}${offset}`)];
  return day && !Number.isNaN(clock + instant) ? { clock: clock / 1000, instant: instant / 1000 } : null;
}

/** Without the noise of binary fractions. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)] ?? Number.NaN;
}

export function isEmpty(value: Json | undefined): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
