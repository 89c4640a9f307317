import { useRouter } from "next/navigation";
import { type TenantAnswer, type TenantBody, tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { toast } from "@/components/ui/toast";
import type { AttentionStep } from "@/lib/plans/views/attention";
import { paramsOf } from "./concerns";

export interface StepCommands {
  check(): Promise<TenantAnswer<"POST /plans/{id}/steps/{index}/check">>;
  settle(body: TenantBody<"POST /plans/{id}/steps/{index}/settle">): Promise<unknown>;
  dismiss(): Promise<unknown>;
  /** Goes on to the review of the new Plan. */
  proposeAgain(): Promise<void>;
}

export function useStepCommands(step: AttentionStep): StepCommands {
  const { api, base, slug } = useTenant();
  const refresh = useRefresh();
  const router = useRouter();
  const params = paramsOf(step);
  const reload = (): void => void refresh(tenantPath(slug));
  return {
    check: () => api("POST /plans/{id}/steps/{index}/check", params).send({}).finally(reload),
    settle: (body) =>
      api("POST /plans/{id}/steps/{index}/settle", { ...params, brief: "true" })
        .send(body)
        .finally(reload),
    dismiss: () => api("POST /plans/{id}/steps/{index}/dismiss", params).send({}).finally(reload),
    async proposeAgain() {
      const { plan } = await api("POST /plans/{id}/repropose", { id: params.id, brief: "true" })
        .send({})
        .finally(reload);
      toast.success("Proposed again, from the records as they are now. It needs a new approval.");
      router.push(`${base}/plans/${plan.id}`);
    },
  };
}
