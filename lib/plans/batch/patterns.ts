import { diffWordsWithSpace } from "diff";
import { canonicalText } from "@/lib/contract/values";
import type { Json } from "@/lib/platform/json";
import { commonFactor, fitsFactor, type Move, roundingOf } from "./factor";
import { dateOf, numberOf, tidy } from "./quantities";

/** What one Step does to one field. */
export interface Edit {
  readonly index: number;
  readonly before: Json | undefined;
  readonly after: Json;
}

/** What many Steps do alike to one field. */
export type Pattern =
  | { kind: "items"; gained: Json[]; lost: Json[] }
  | { kind: "value"; after: Json }
  | { kind: "difference"; by: number }
  | { kind: "shift"; seconds: number }
  | { kind: "months"; months: number }
  | { kind: "factor"; factor: number; unit: number }
  | { kind: "text"; at: "start" | "end" | "within"; removed: string; added: string };

/** Guessing at texts is the slow part, and a pattern that matters shows in any sample. */
const SAMPLE = 40;
const LONGEST_TEXT = 20_000;
const MOST_PLACES = 50;

function moveOf({ before, after }: Edit): Move | null {
  const [from, to] = [numberOf(before), numberOf(after)];
  return from === null || to === null ? null : [from, to];
}

/** Apps give null for an empty list. */
function itemsOf({ before, after }: Edit): Record<"gained" | "lost" | "held", Map<string, Json>> | null {
  if (!Array.isArray(after) || !(before === null || Array.isArray(before))) return null;
  const [old, held] = [before ?? [], after].map((list) => new Map(list.map((item) => [canonicalText(item), item])));
  if (!old || !held) return null;
  const beyond = (a: Map<string, Json>, b: Map<string, Json>) => new Map([...a].filter(([key]) => !b.has(key)).sort());
  return { gained: beyond(held, old), lost: beyond(old, held), held };
}

function textsOf({ before, after }: Edit): [string, string] | null {
  const old = before === null ? "" : before;
  if (typeof old !== "string" || typeof after !== "string" || old.length + after.length > LONGEST_TEXT) return null;
  return numberOf(after) === null && dateOf(after) === null ? [old, after] : null;
}

function guessTexts(before: string, after: string): Pattern[] {
  const text = (at: "start" | "end" | "within", removed: string, added: string): Pattern[] => [
    { kind: "text", at, removed, added },
  ];
  if (before === "" || after === "") return [];
  if (after.startsWith(before)) return text("end", "", after.slice(before.length));
  if (after.endsWith(before)) return text("start", "", after.slice(0, -before.length));
  const parts = diffWordsWithSpace(before, after, { maxEditLength: 40 }) ?? [];
  const first = parts.findIndex((part) => part.added || part.removed);
  // The first change alone, where it may be repeated, and all from the first change to the last.
  const ends = [
    parts.findIndex((part, at) => at > first && !part.added && !part.removed && part.value !== " "),
    parts.findLastIndex((part) => part.added || part.removed) + 1,
  ];
  return [...new Set(ends)].flatMap((end) => {
    const span = parts.slice(first, end < 0 ? undefined : end);
    const side = (skipped: "added" | "removed"): string =>
      span.map((part) => (part[skipped] ? "" : part.value)).join("");
    return first >= 0 && side("added") !== "" ? text("within", side("added"), side("removed")) : [];
  });
}

function fitsText(
  [before, after]: [string, string],
  { at, removed, added }: Extract<Pattern, { kind: "text" }>,
): boolean {
  if (at !== "within")
    return after === (at === "end" ? before + added : added + before) || (before === "" && after === added.trim());
  const parts = before.split(removed);
  const replacedOnce = (place: number): string =>
    parts.slice(0, place).join(removed) + added + parts.slice(place).join(removed);
  return (
    parts.length > 1 &&
    (parts.join(added) === after || parts.slice(1, MOST_PLACES).some((_, place) => replacedOnce(place + 1) === after))
  );
}

/** The 31st moves to the end of a shorter month. */
function monthsLater(seconds: number, months: number): number {
  const date = new Date(seconds * 1000);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate())) / 1000;
}

export function fits(pattern: Pattern, edit: Edit): boolean {
  switch (pattern.kind) {
    case "value":
      return canonicalText(edit.after) === canonicalText(pattern.after);
    case "items": {
      const items = itemsOf(edit);
      const [gained, lost] = [pattern.gained.map(canonicalText), pattern.lost.map(canonicalText)];
      // A list may have had some of the items already, or lacked some.
      return (
        !!items &&
        [...items.gained.keys()].every((key) => gained.includes(key)) &&
        [...items.lost.keys()].every((key) => lost.includes(key)) &&
        gained.every((key) => items.held.has(key)) &&
        !lost.some((key) => items.held.has(key))
      );
    }
    case "difference": {
      const move = moveOf(edit);
      return !!move && tidy(move[0] + pattern.by) === tidy(move[1]);
    }
    case "factor": {
      const move = moveOf(edit);
      return !!move && fitsFactor(move, pattern.factor, pattern.unit);
    }
    case "shift":
    case "months": {
      const [from, to] = [dateOf(edit.before), dateOf(edit.after)];
      if (!from || !to) return false;
      if (pattern.kind === "months") return monthsLater(from.clock, pattern.months) === to.clock;
      return to.clock - from.clock === pattern.seconds || to.instant - from.instant === pattern.seconds;
    }
    case "text": {
      const texts = textsOf(edit);
      return !!texts && fitsText(texts, pattern);
    }
  }
}

function commonest(patterns: readonly Pattern[]): Pattern[] {
  const counts = new Map<string, { pattern: Pattern; count: number }>();
  for (const pattern of patterns) {
    const key = canonicalText(pattern);
    counts.set(key, { pattern, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return [...counts.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, 1)
    .map(({ pattern }) => pattern);
}

/** The likeliest pattern of each kind, the plainest first. An id is only ever the same or not. */
function guesses(edits: readonly Edit[], holdsIds: boolean): Pattern[] {
  const each = (guess: (edit: Edit) => Pattern | null): Pattern[] =>
    commonest(edits.flatMap((edit) => guess(edit) ?? []));
  const same = [
    ...each((edit) => {
      const items = itemsOf(edit);
      return items && items.gained.size + items.lost.size > 0
        ? { kind: "items", gained: [...items.gained.values()], lost: [...items.lost.values()] }
        : null;
    }),
    ...each(({ after }) => ({ kind: "value", after })),
  ];
  if (holdsIds) return same;
  const moves = edits.flatMap((edit) => [moveOf(edit)].filter((move) => move !== null));
  const unit = roundingOf(moves);
  const factor = commonFactor(moves, unit);
  const shifts = edits.flatMap(({ before, after }) => {
    const [from, to] = [dateOf(before), dateOf(after)];
    return from && to ? [to.clock - from.clock] : [];
  });
  const sample = edits.filter((_, at) => at % Math.ceil(edits.length / SAMPLE) === 0);
  return [
    ...same,
    ...commonest(moves.map(([before, after]) => ({ kind: "difference", by: Number((after - before).toFixed(8)) }))),
    ...commonest(shifts.map((seconds) => ({ kind: "shift", seconds }))),
    ...commonest(shifts.map((seconds) => ({ kind: "months", months: Math.round(seconds / 2_629_800) }))),
    ...(factor === null ? [] : [{ kind: "factor", factor, unit } as const]),
    ...commonest(sample.flatMap((edit) => guessTexts(...(textsOf(edit) ?? ["", ""])))),
  ];
}

export type Found = { readonly pattern: Pattern; readonly edits: readonly Edit[] };

/** Two numbers or dates move alike by chance. */
function isTelling({ pattern, edits: { length } }: Found, left: number, all: number): boolean {
  const isExact = pattern.kind === "value" || pattern.kind === "items" || pattern.kind === "text";
  return length >= (isExact ? 2 : 3) && (length >= left / 2 || length >= all * (isExact ? 0.05 : 0.3));
}

/** The patterns among one field's edits, the largest first, and the edits that follow none. */
export function findPatterns(edits: readonly Edit[], holdsIds: boolean): { found: Found[]; rest: readonly Edit[] } {
  const found: Found[] = [];
  for (let rest = edits; ; ) {
    const left = rest;
    const [best] = guesses(left, holdsIds)
      .map((pattern) => ({ pattern, edits: left.filter((edit) => fits(pattern, edit)) }))
      .sort((a, b) => b.edits.length - a.edits.length);
    if (!best || !isTelling(best, left.length, edits.length)) return { found, rest };
    found.push(best);
    const taken = new Set(best.edits);
    rest = left.filter((edit) => !taken.has(edit));
  }
}
