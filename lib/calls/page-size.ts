import { invalidInput } from "@/lib/platform/errors";
import { stringifyForClient } from "@/lib/platform/json";
import type { Limits } from "@/lib/platform/limits";

/** Room for what surrounds the items of a page, the cursor above all. */
const ENVELOPE_BYTES = 4_096;

export function pageSize(limits: Limits, asked: number | undefined): number {
  if (asked === undefined || asked <= limits.page_records) return asked ?? limits.page_default;
  const message = `A page holds at most ${limits.page_records}. Ask for no more, and follow next_cursor.`;
  throw invalidInput([{ path: "/limit", message }]);
}

export function byteSize(value: unknown): number {
  return Buffer.byteLength(stringifyForClient(value));
}

/** Tells for each item in turn whether the page still has room. The first always fits, so that paging moves on. */
export function roomFor(bytes: number): (item: unknown) => boolean {
  let used = 0;
  return (item) => {
    if (bytes === Number.POSITIVE_INFINITY) return true;
    const isFirst = used === 0;
    used += byteSize(item) + 1;
    return isFirst || used <= bytes - ENVELOPE_BYTES;
  };
}
