import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { hasCode } from "@/components/api/client";
import type { Readable, TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useChange } from "@/components/forms/use-apply";

type Writes = TenantAnswer<"GET /agents/{agent}/writes">;

export type UndoWrites = {
  making: UseMutationResult<void, Error, void>;
  /** How many of the Plans it has been through. */
  passed: number;
  /** By Plan: why none of its Steps could be undone. */
  refusals: ReadonlyMap<string, Error>;
};

/**
 * Makes an Undo of every Plan in the list, on all its pages. Each builds on those of later Plans, so they are made in
 * turn, and any failure but a final refusal stops the rest. Starting again goes on from there.
 */
export function useUndoWrites(list: Readable<Writes>): UndoWrites {
  const { api } = useTenant();
  const [passed, setPassed] = useState(0);
  const [refusals, setRefusals] = useState<UndoWrites["refusals"]>(new Map());

  async function undo(id: string): Promise<void> {
    try {
      await api("POST /plans/{id}/undo", { id, brief: "true" }).send({ with_later_plans: true });
    } catch (error) {
      if (!(error instanceof Error && hasCode(error, "unsupported_operation"))) throw error;
      setRefusals((known) => new Map(known).set(id, error));
    }
  }

  const making = useChange(async () => {
    setPassed(0);
    setRefusals(new Map());
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Writes = await list.page(cursor).send();
      for (const { id, undoable } of page.plans) {
        if (undoable > 0) await undo(id);
        setPassed((count) => count + 1);
      }
      cursor = page.next_cursor;
    }
  });
  return { making, passed, refusals };
}
