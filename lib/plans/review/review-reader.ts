import pLimit from "p-limit";
import { type ReaderFor, readersFor } from "@/lib/calls/app-reader";
import type { CallContext } from "@/lib/calls/context";
import type { BoundResource } from "@/lib/calls/resolve";
import type { RawRecord } from "@/lib/connectors/connector";
import type { Target } from "@/lib/contract/catalog";
import type { Plan } from "@/lib/plans/plan";
import { Problem } from "@/lib/platform/errors";
import { asCallerOf, type ReviewerContext } from "./as-caller";

const READS_AT_ONCE = 8;
/** A reviewer is waiting, and a slow App must not hold the page. */
const PATIENCE_MS = 20_000;

/** Resolves and authorizes a read for the caller. It throws to refuse. */
type Locate = (call: CallContext) => BoundResource & { target: Target };

/** Gives a Problem in place of throwing it. Null where the Resource has no detail. */
export type ReviewReader = (locate: Locate) => Promise<RawRecord | Problem | null>;

/** Reads records for the review of a Plan, as the Plan's caller and only while that caller may. */
export function reviewReader(context: ReviewerContext, plan: Plan): ReviewReader {
  const turns = pLimit(READS_AT_ONCE);
  const deadline = Date.now() + PATIENCE_MS;
  let caller: Promise<CallContext> | undefined;
  let readerFor: ReaderFor | undefined;

  async function read(locate: Locate): Promise<RawRecord | null> {
    if (Date.now() > deadline) throw new Problem("app_timeout", "The App was too slow for every record to be read.");
    caller ??= asCallerOf(context, plan);
    const call = await caller;
    const { binding, resource, target } = locate(call);
    readerFor ??= readersFor(call, call.caller);
    const reader = readerFor(binding);
    const found = await reader.readWithParents(resource, target);
    reader.release(resource, target, found);
    return found;
  }

  return (locate) =>
    turns(() => read(locate)).catch((error: unknown) => {
      if (error instanceof Problem) return error;
      throw error;
    });
}
