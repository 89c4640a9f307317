import { quantile, tidy } from "./quantities";

export type Move = readonly [before: number, after: number];

/** What new values are rounded to, with the endings of prices such as 19.99. Coarsest first. */
const GRIDS = [1000, 100, 50, 10, 5, 1, 0.5, 0.25, 0.1, 0.05, 0.01, 0.001, 0.0001].flatMap((unit) =>
  [0, 0.01, 0.05, 0.1, 1].filter((less) => less * 10 <= unit).map((less) => ({ unit, less })),
);
const FINEST = 1e-6;

function isOn(value: number, { unit, less }: (typeof GRIDS)[number]): boolean {
  const units = (Math.abs(value) + less) / unit;
  return Math.abs(units - Math.round(units)) < 1e-7;
}

/** The unit to which most of these were rounded. Values that are round by chance must not pass for a coarse one. */
export function roundingOf(moves: readonly Move[]): number {
  const change = quantile(
    moves.map(([before, after]) => Math.abs(after - before)),
    0.5,
  );
  const isUsed = (grid: (typeof GRIDS)[number]): boolean =>
    (grid.unit <= 1 || grid.unit * 2 <= change) &&
    moves.filter(([, after]) => isOn(after, grid)).length >= 0.7 * moves.length;
  return GRIDS.find(isUsed)?.unit ?? FINEST;
}

/** A value may have been rounded up, down or to the nearest. */
export function fitsFactor([before, after]: Move, factor: number, unit: number): boolean {
  return Math.abs(after - before * factor) < unit * (1 + 1e-6) && before !== 0;
}

/** The factor that the most moves fit, in as few digits as they allow. */
export function commonFactor(moves: readonly Move[], unit: number): number | null {
  const edges = moves.flatMap(([before, after]) => {
    const [ratio, slack] = [after / before, unit / Math.abs(before)];
    return ratio > 0 && before !== 0 ? [[ratio - slack, 1] as const, [ratio + slack, -1] as const] : [];
  });
  edges.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  let [open, most, middle] = [0, 0, Number.NaN];
  for (const [at, [edge, step]] of edges.entries()) {
    open += step;
    if (open > most) [most, middle] = [open, (edge + (edges[at + 1]?.[0] ?? edge)) / 2];
  }
  if (most === 0) return null;
  const fitting = moves.filter((move) => fitsFactor(move, middle, unit));
  const short = [1, 2, 3, 4, 5, 6].map((digits) => Number(middle.toPrecision(digits)));
  return (
    short.find((factor) => factor !== 1 && fitting.every((move) => fitsFactor(move, factor, unit))) ?? tidy(middle)
  );
}
