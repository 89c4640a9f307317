import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/api/client";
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

/** A Plan, kept current. It is fetched whole only when more than its Steps' statuses has changed. */
export function useReview(id: string): UseQueryResult<Review> {
  const path = `${useTenant().api}/plans/${id}`;
  const client = useQueryClient();
  return useQuery({
    queryKey: [path, "review"],
    queryFn: async () => {
      const known = client.getQueryData<Review>([path, "review"]);
      if (known) {
        const progress = await api<Progress>("GET", `${path}/progress`);
        if (progress.stamp === known.stamp) return withProgress(known, progress);
      }
      return (await api<{ plan: Review }>("GET", path)).plan;
    },
    refetchInterval: ({ state }) => pollEvery(state.data),
    // What a reader comes back to must be as it is now, not as it was when they left.
    gcTime: 0,
  });
}

export type PlanCommand = <Answer extends { plan: Review }>(
  id: string,
  command: string,
  body: object,
) => Promise<Answer>;

/** Posts to a Plan, and shows the server's answer. Nothing is shown before that answer. */
export function usePlanCommand(): PlanCommand {
  const plans = `${useTenant().api}/plans`;
  const client = useQueryClient();
  return async <Answer extends { plan: Review }>(id: string, command: string, body: object) => {
    try {
      const answer = await api<Answer>("POST", `${plans}/${id}/${command}`, body);
      const queryKey = [`${plans}/${answer.plan.id}`, "review"];
      // A poll that set out earlier must not land on top of this.
      await client.cancelQueries({ queryKey });
      client.setQueryData(queryKey, answer.plan);
      return answer;
    } catch (error) {
      void client.invalidateQueries({ queryKey: [`${plans}/${id}`, "review"] });
      throw error;
    } finally {
      void client.invalidateQueries({ queryKey: [plans] });
      void client.invalidateQueries({ queryKey: [`${plans}/counts`] });
    }
  };
}
