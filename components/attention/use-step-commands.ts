import { useRouter } from "next/navigation";
import { api } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { toast } from "@/components/ui/toast";
import type { AttentionStep } from "@/lib/plans/views/attention";
import { pathOf } from "./concerns";

export interface StepCommands {
  post<Answer>(command: "check" | "settle" | "dismiss", body?: object): Promise<Answer>;
  /** Goes on to the review of the new Plan. */
  proposeAgain(): Promise<void>;
}

export function useStepCommands(step: AttentionStep): StepCommands {
  const tenant = useTenant();
  const refresh = useRefresh();
  const router = useRouter();
  const post = <Answer>(path: string, body = {}): Promise<Answer> =>
    api<Answer>("POST", `${tenant.api}${path}`, body).finally(() => void refresh(tenant.api));
  return {
    post: (command, body) => post(`${pathOf(step)}/${command}`, body),
    async proposeAgain() {
      const { plan } = await post<{ plan: { id: string } }>(`/plans/${step.plan_id}/repropose`);
      toast.success("Proposed again, from the records as they are now. It needs a new approval.");
      router.push(`${tenant.base}/plans/${plan.id}`);
    },
  };
}
