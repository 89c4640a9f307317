import type { ReaderFor } from "@/lib/calls/app-reader";
import type { CallContext } from "@/lib/calls/context";
import { type Budget, NameFinder, type RecordName } from "@/lib/calls/name-finder";
import { unique } from "@/lib/contract/values";
import { knownParentOf, resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import { encodeNames } from "./kept-names";
import { ancestorsIn, referencesIn, valuesOf } from "./references";

/** An agent is waiting, and may need the App's rate limit for its own reads. The review page looks up the rest. */
const BUDGET: Budget = { reads: 12, ms: 3000 };

/** A Step that is not stored yet, with the names in the record that it was drafted from. */
type Drafted = { draft: Pick<StepRow, "binding" | "operation" | "content">; embedded: RecordName[] };

/** The `names` column of each new Step. */
export async function nameDrafts(
  call: CallContext,
  readerFor: ReaderFor,
  drafted: readonly Drafted[],
): Promise<(string | null)[]> {
  const finder = new NameFinder();
  const wanted = drafted.map(({ draft, embedded }) => {
    const bound = resourceOfStep(call.run, draft);
    const content = stored.content(draft);
    const scope = { binding: bound.binding, parent: knownParentOf(content) };
    finder.add(scope, embedded);
    const references = [...referencesIn(bound, valuesOf(content)), ...ancestorsIn(bound.resource, scope.parent)];
    return references.map((reference) => ({ scope, reference }));
  });
  await finder.lookUp(call, readerFor, wanted.flat(), BUDGET);
  return wanted.map((own) =>
    encodeNames(unique(own.flatMap(({ scope, reference }) => finder.get(scope, reference) ?? []))),
  );
}
