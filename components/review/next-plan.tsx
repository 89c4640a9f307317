import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { ButtonLink } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useKeys } from "@/components/ui/use-keys";

/** The waiting Plan below this one in the queue, or else the first. */
export function NextPlan({ id }: { id: string }): ReactNode {
  const tenant = useTenant();
  const router = useRouter();
  const waiting = usePages(tenant.api("GET /plans", { approval: "awaiting" }), "plans").data ?? [];
  const next = waiting.find((plan) => plan.id < id) ?? waiting.find((plan) => plan.id !== id);
  const href = next && `${tenant.base}/plans/${next.id}`;
  useKeys({ n: href ? () => router.push(href) : undefined, q: () => router.push(`${tenant.base}/plans`) });
  if (!href) return null;
  return (
    <ButtonLink href={href} prefetch={false}>
      Next Plan
      <Kbd aria-hidden className="text-muted max-md:hidden">
        n
      </Kbd>
    </ButtonLink>
  );
}
