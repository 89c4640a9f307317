import type { Edit } from "./patterns";
import { DAY_SECONDS, dateOf, numberOf, quantile } from "./quantities";

// For a field whose values follow no pattern: the few that lie far from the rest.

const FEWEST = 6;

type Measured = { edit: Edit; size: number };

/** Whether so many of `all` are few enough to be slips. */
export function areFew(count: number, all: number): boolean {
  return count <= Math.max(3, all / 10) && count * 2 < all - 1;
}

function measure(edits: readonly Edit[], sizeOf: (edit: Edit) => number | null): Measured[] {
  const all = edits
    .map((edit) => ({ edit, size: sizeOf(edit) ?? Number.NaN }))
    .filter(({ size }) => !Number.isNaN(size));
  return all.length >= Math.max(FEWEST, edits.length / 2) ? all : [];
}

/** The typical distance from the median, which a few wild values do not move. */
function spreadOf(all: readonly Measured[]): { middle: number; spread: number } {
  const middle = quantile(
    all.map(({ size }) => size),
    0.5,
  );
  return {
    middle,
    spread: quantile(
      all.map(({ size }) => Math.abs(size - middle)),
      0.6,
    ),
  };
}

/** Those beyond a gap of at least `gap`, and more than `spreads` from the middle, on the high side. */
function beyondGap(all: readonly Measured[], gap: number, spreads: number): Edit[] {
  const { middle, spread } = spreadOf(all);
  const sorted = all.toSorted((a, b) => b.size - a.size);
  const last = sorted.findLastIndex(
    ({ size }, at) =>
      areFew(at + 1, all.length) && size - (sorted[at + 1]?.size ?? size) >= gap && size - middle > spreads * spread,
  );
  return sorted.slice(0, last + 1).map(({ edit }) => edit);
}

const mirrored = (all: readonly Measured[]): Measured[] => all.map(({ edit, size }) => ({ edit, size: -size }));

function onEitherSide(all: readonly Measured[], gap: number, spreads: number): Edit[] {
  return [...beyondGap(all, gap, spreads), ...beyondGap(mirrored(all), gap, spreads)];
}

/** On a scale of logarithms, where a slipped decimal point is as far at any size. */
function ratioOf({ before, after }: Edit): number | null {
  const [from, to] = [numberOf(before), numberOf(after)];
  return from && to !== null ? Math.log(Math.max(to / from, 1e-9)) : null;
}

function farNumbers(edits: readonly Edit[]): Edit[] {
  const ratios = measure(edits, ratioOf);
  // Where new values stay near the old ones, the ratio tells more than the size.
  if (ratios.length > 0 && spreadOf(ratios).spread < 0.25) return onEitherSide(ratios, Math.log(2.5), 8);
  const sizes = measure(edits, ({ after }) => Math.log(Math.abs(numberOf(after) ?? 0) || Number.NaN));
  const negative = sizes.map(({ edit }) => edit).filter(({ after }) => Number(after) < 0);
  const hasLeapt = (edit: Edit): boolean => Math.abs(ratioOf(edit) ?? Number.POSITIVE_INFINITY) > Math.log(4);
  return [
    ...beyondGap(sizes, Math.log(5), 3.5),
    // Small numbers lie far apart on this scale by nature.
    ...beyondGap(mirrored(sizes), Math.log(20), 6),
    ...(areFew(negative.length * 2, sizes.length) ? negative : []),
  ].filter(hasLeapt);
}

function farDates(edits: readonly Edit[]): Edit[] {
  const days = (value: Edit["before"]): number => (dateOf(value)?.clock ?? Number.NaN) / DAY_SECONDS;
  const shifts = measure(edits, ({ before, after }) => days(after) - days(before));
  const dates = measure(edits, ({ after }) => days(after));
  return onEitherSide(shifts.length > 0 && spreadOf(shifts).spread < spreadOf(dates).spread ? shifts : dates, 180, 6);
}

export function findOutliers(edits: readonly Edit[]): Edit[] {
  return [...farNumbers(edits), ...farDates(edits)];
}
