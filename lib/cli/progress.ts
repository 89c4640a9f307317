import { printable } from "./exit";

const TICK_MS = 1000;

/** Says what a command is busy with and, while it waits, for how long. Only a terminal is told, so logs stay clean. */
export async function withProgress<Result>(doing: string, work: () => Result | Promise<Result>): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY) return work();
  const start = performance.now();
  const show = (text: string): boolean => stderr.write(`\r\x1b[K${text}`);
  const line = `${printable(doing).slice(0, Math.max(stderr.columns - 12, 20))} …`;
  show(line);
  const timer = setInterval(() => show(`${line} ${Math.round((performance.now() - start) / 1000)} s`), TICK_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    show("");
  }
}
