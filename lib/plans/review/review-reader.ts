import pLimit from "p-limit";
import { AppReader } from "@/lib/calls/app-reader";
import type { CallContext } from "@/lib/calls/context";
import type { BoundResource } from "@/lib/calls/resolve";
import type { RawRecord } from "@/lib/connectors/connector";
import type { Target } from "@/lib/contract/catalog";
import type { Plan } from "@/lib/plans/plan";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { asCallerOf, type ReviewerContext } from "./as-caller";

const READS_AT_ONCE = 8;
/** A reviewer is waiting, and a slow App must not hold the page. */
const PATIENCE_MS = 20_000;

/** Resolves and authorizes a read for the caller. It throws to refuse. */
type Locate = (call: CallContext) => BoundResource & { target: Target };

/** Gives a Problem in place of throwing it. Null where the Resource has no detail. */
export type ReviewReader = (locate: Locate) => Promise<RawRecord | Problem | null>;

/** Reads records for the review of a Plan, each once, as the Plan's caller and only while that caller may. */
export function reviewReader(context: ReviewerContext, plan: Plan): ReviewReader {
  const turns = pLimit(READS_AT_ONCE);
  const readers = new Map<string, AppReader>();
  const deadline = Date.now() + PATIENCE_MS;
  let caller: Promise<CallContext> | undefined;

  async function read(locate: Locate): Promise<RawRecord | null> {
    if (Date.now() > deadline) throw new Problem("app_timeout", "The App was too slow for every record to be read.");
    caller ??= asCallerOf(context, plan);
    const call = await caller;
    const { binding, resource, target } = locate(call);
    const reader = readers.get(binding.name) ?? new AppReader(call, binding, call.caller);
    readers.set(binding.name, reader);
    return reader.readWithParents(resource, target);
  }

  return (locate) =>
    turns(() => read(locate)).catch((error: unknown) => {
      if (error instanceof Problem) return error;
      throw error;
    });
}

/** A Step's parent parameters, without those that wait for an earlier Step's result. */
export function knownParentOf(step: StepRow): [name: string, value: string][] {
  return Object.entries(stored.content(step).parent).flatMap(([name, value]) =>
    typeof value === "string" ? [[name, value]] : [],
  );
}
