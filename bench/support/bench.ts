export const DATABASES = ["postgres", "embedded"] as const;
export type DatabaseKind = (typeof DATABASES)[number];

/** One line of the results. */
export interface Figure {
  readonly what: string;
  readonly value: string;
  readonly target?: { text: string; isMet: boolean };
}

/** What a measure is given. */
export interface Bench {
  readonly database: DatabaseKind;
  /** Fewer and shorter rounds, and less data: enough to see that it works, or to take a profile. */
  readonly quick: boolean;
  /** The folder for the gateway's CPU profiles, if they are wanted. */
  readonly profiles: string | undefined;
  /** Runs when the measure is over, the last first. */
  defer(cleanUp: () => unknown): void;
}

export type Measure = (bench: Bench) => Promise<Figure[]>;

export function atLeast(least: number, ratio: number): Figure["target"] {
  return { text: `at least ${least}`, isMet: ratio >= least };
}

export function atMost(most: number, value: number): Figure["target"] {
  return { text: `at most ${most}`, isMet: value <= most };
}

/** The share by which the embedded database may fall short of a target for speed. */
export function leeway({ database }: Bench): number {
  return database === "embedded" ? 0.25 : 0;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** Three significant digits, which is more than a second run will repeat. */
export function shown(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function times<Item>(count: number, make: (at: number) => Item): Item[] {
  return Array.from({ length: count }, (_, at) => make(at));
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs each contender once a round, in an order that flips, after one round that warms them up and does not count. */
export async function alternate<Name extends string, Result>(
  rounds: number,
  contenders: Record<Name, () => Promise<Result>>,
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(contenders) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const result = await contenders[name]();
      if (round > 0) results[name].push(result);
    }
  }
  return results;
}
