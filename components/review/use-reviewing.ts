import { useMemo, useState } from "react";
import type { TenantBody } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { usePlanCommands } from "@/components/plans/use-review";
import type { Review } from "@/lib/plans/views/schemas";
import type { JsonObject } from "@/lib/platform/json";
import { type Draft, editsOf, leftOutBy, notesOf, type StepEdit, withGroupToggled } from "./draft";
import { useMarks } from "./use-marks";

/** One reviewer's work on a Plan: the version that they have read, and what they have marked. */
export type Reviewing = {
  /** Someone else has edited the Plan since this reader began. Nothing can be decided until they `lookAgain`. */
  changed: boolean;
  lookAgain: () => void;
  mayEdit: boolean;
  draft: Draft;
  edits: StepEdit[];
  leftOut: ReadonlyMap<number, number | null>;
  exclude: (index: number, excluded: boolean) => void;
  toggleGroup: (indexes: readonly number[]) => void;
  comment: (index: number, comment: string) => void;
  replaceInput: (index: number, input: JsonObject, comment: string) => Promise<void>;
  approve: (comment: string) => Promise<void>;
  reject: (comment: string) => Promise<void>;
};

const NO_MARKS: Draft = new Map();

export function useReviewing(plan: Review): Reviewing {
  const commands = usePlanCommands();
  const [seenHash, setSeenHash] = useState(plan.hash);
  const [revising, setRevising] = useState(false);
  const [marks, setMarks] = useMarks(`marks ${useTenant().me.email} ${plan.id}`);

  const awaiting = plan.approval === "awaiting";
  const draft = awaiting ? marks : NO_MARKS;
  const edits = useMemo(() => editsOf(draft, plan.steps), [draft, plan.steps]);
  const leftOut = useMemo(() => leftOutBy(draft, plan.steps), [draft, plan.steps]);
  const changed = awaiting && plan.hash !== seenHash && !revising;

  /** The reader's own edit gives a hash that they need not be warned of. */
  async function revise(steps: TenantBody<"POST /plans/{id}/revise">["steps"]): Promise<string> {
    setRevising(true);
    try {
      const { hash } = (await commands.revise(plan.id, { hash: seenHash, steps })).plan;
      setSeenHash(hash);
      return hash;
    } finally {
      setRevising(false);
    }
  }

  return {
    changed,
    lookAgain: () => setSeenHash(plan.hash),
    mayEdit: plan.viewer.may_vote && !changed,
    draft,
    edits,
    leftOut,
    exclude: (index, excluded) =>
      setMarks((old) => new Map(old).set(index, { comment: old.get(index)?.comment, excluded })),
    toggleGroup: (indexes) => setMarks((old) => withGroupToggled(old, indexes, leftOut)),
    comment: (index, comment) => setMarks((old) => new Map(old).set(index, { excluded: true, comment })),
    replaceInput: async (index, input, comment) => void (await revise([{ index, input, comment }])),
    approve: async (comment) => {
      const hash = edits.length > 0 ? await revise(edits) : seenHash;
      await commands.decide(plan.id, { verdict: "approve", hash, comment });
      setMarks(() => NO_MARKS);
    },
    reject: async (comment) =>
      void (await commands.decide(plan.id, { verdict: "reject", hash: seenHash, comment, notes: notesOf(draft) })),
  };
}
