import { plural } from "@/lib/platform/words";
import type { Pattern } from "./patterns";
import { DAY_SECONDS, tidy } from "./quantities";

const LONGEST_QUOTE = 60;

function signed(value: number, maximumFractionDigits: number): string {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toLocaleString("en", { maximumFractionDigits })}`;
}

export function factorWords(factor: number): string {
  if (factor >= 3 || factor <= 0) return `× ${factor.toLocaleString("en", { maximumFractionDigits: 2 })}`;
  return `${signed(tidy((factor - 1) * 100), 2)}%`;
}

function quoted(text: string): string {
  const letters = [...text];
  return `“${letters.slice(0, LONGEST_QUOTE).join("")}${letters.length > LONGEST_QUOTE ? "…" : ""}”`;
}

function moved(amount: number, unit: string): string {
  return `${plural(Math.abs(amount), unit)} ${amount < 0 ? "earlier" : "later"}`;
}

const UNITS = { day: DAY_SECONDS, hour: 3600, minute: 60, second: 1 };

/** Null where the values themselves say it, since an id must be shown by its name. */
export function patternWords(pattern: Pattern): string | null {
  switch (pattern.kind) {
    case "value":
    case "items":
      return null;
    case "difference":
      return signed(pattern.by, 8);
    case "factor":
      return factorWords(pattern.factor);
    case "months":
      return moved(pattern.months, "month");
    case "shift": {
      const [unit = "second", seconds = 1] =
        Object.entries(UNITS).find(([, each]) => pattern.seconds % each === 0) ?? [];
      return moved(pattern.seconds / seconds, unit);
    }
    case "text": {
      const { at, removed, added } = pattern;
      if (at !== "within") return `${quoted(added)} added at the ${at}`;
      return added === "" ? `${quoted(removed)} removed` : `${quoted(removed)} replaced by ${quoted(added)}`;
    }
  }
}
