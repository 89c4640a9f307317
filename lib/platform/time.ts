export function secondsAfter(time: Date, seconds: number): Date {
  return new Date(time.getTime() + seconds * 1000);
}

export function iso(time: Date): string;
export function iso(time: Date | null): string | null;
export function iso(time: Date | null): string | null {
  return time?.toISOString() ?? null;
}

/** Runs `work` again `ms` after each time that it ends. The result stops it, and waits for a round in progress. */
export function repeat(ms: number, work: () => Promise<void>, onError: (error: unknown) => void): () => Promise<void> {
  let stopped = false;
  let round = Promise.resolve();
  const next = (): NodeJS.Timeout =>
    setTimeout(() => {
      round = work()
        .catch(onError)
        .then(() => {
          if (!stopped) timer = next();
        });
    }, ms);
  let timer = next();
  return () => {
    stopped = true;
    clearTimeout(timer);
    return round;
  };
}

/** A file gives milliseconds, and the console asks for seconds. */
export function atMostMs(ms: number): string {
  return `Must be at most ${ms / 1000} seconds (${ms} ms).`;
}

let second = { at: Number.NaN, text: "" };

/** `toISOString` for the path of every call, where it would be a twentieth of the cost. */
export function isoAt(ms: number): string {
  const at = ms - (ms % 1000);
  if (at !== second.at) second = { at, text: new Date(at).toISOString().slice(0, -4) };
  return `${second.text}${String(ms - at).padStart(3, "0")}Z`;
}
