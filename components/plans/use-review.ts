import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import type { TenantAnswer, TenantApi, TenantBody } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import type { Progress, Review } from "@/lib/plans/views/schemas";
import { isOpen } from "./status";

function withProgress(plan: Review, { counts, statuses }: Progress): Review {
  return { ...plan, counts, steps: plan.steps.map((step, at) => ({ ...step, status: statuses[at] ?? step.status })) };
}

function pollEvery(plan: Review | undefined): number | false {
  if (!plan) return false;
  if (!isOpen(plan)) return 15_000;
  return plan.approval === "awaiting" ? 2000 : 700;
}

function reviewKey(api: TenantApi, id: string): string[] {
  return [api("GET /plans/{id}", { id }).path, "review"];
}

/** A Plan, kept current. It is fetched whole only when more than its Steps' statuses has changed. */
export function useReview(id: string): UseQueryResult<Review> {
  const { api } = useTenant();
  const queryKey = reviewKey(api, id);
  const client = useQueryClient();
  return useQuery({
    queryKey,
    queryFn: async () => {
      const known = client.getQueryData<Review>(queryKey);
      if (known) {
        const progress = await api("GET /plans/{id}/progress", { id }).send();
        if (progress.stamp === known.stamp) return withProgress(known, progress);
      }
      return (await api("GET /plans/{id}", { id, brief: "true" }).send()).plan;
    },
    refetchInterval: ({ state }) => pollEvery(state.data),
    // What a reader comes back to must be as it is now, not as it was when they left.
    gcTime: 0,
  });
}

type Command<Name extends "decision" | "revise" | "cancel" | "undo" | "repropose"> = (
  id: string,
  body: TenantBody<`POST /plans/{id}/${Name}`>,
) => Promise<TenantAnswer<`POST /plans/{id}/${Name}`>>;

export type PlanCommands = {
  decide: Command<"decision">;
  revise: Command<"revise">;
  cancel: Command<"cancel">;
  undo: Command<"undo">;
  repropose: Command<"repropose">;
  settle(id: string, index: number, body: TenantBody<"POST /plans/{id}/steps/{index}/settle">): Promise<unknown>;
};

/** Each posts to a Plan, and shows the server's answer. Nothing is shown before that answer. */
export function usePlanCommands(): PlanCommands {
  const { api } = useTenant();
  const client = useQueryClient();

  async function show<Answer extends { plan: Review }>(id: string, sent: Promise<Answer>): Promise<Answer> {
    try {
      const answer = await sent;
      const queryKey = reviewKey(api, answer.plan.id);
      // A poll that set out earlier must not land on top of this.
      await client.cancelQueries({ queryKey });
      client.setQueryData(queryKey, answer.plan);
      return answer;
    } catch (error) {
      void client.invalidateQueries({ queryKey: reviewKey(api, id) });
      throw error;
    } finally {
      void client.invalidateQueries({ queryKey: [api("GET /plans").path] });
      void client.invalidateQueries({ queryKey: [api("GET /plans/counts").path] });
    }
  }

  return {
    decide: (id, body) => show(id, api("POST /plans/{id}/decision", { id, brief: "true" }).send(body)),
    revise: (id, body) => show(id, api("POST /plans/{id}/revise", { id, brief: "true" }).send(body)),
    cancel: (id, body) => show(id, api("POST /plans/{id}/cancel", { id, brief: "true" }).send(body)),
    undo: (id, body) => show(id, api("POST /plans/{id}/undo", { id, brief: "true" }).send(body)),
    repropose: (id, body) => show(id, api("POST /plans/{id}/repropose", { id, brief: "true" }).send(body)),
    settle: (id, index, body) =>
      show(id, api("POST /plans/{id}/steps/{index}/settle", { id, index, brief: "true" }).send(body)),
  };
}
