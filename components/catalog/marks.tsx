import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Badge, type Tone } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import type { Effect } from "@/lib/contract/schema/effects";

const EFFECTS: Record<Effect, [tone: Tone, meaning: string]> = {
  "read-only": ["neutral", "Runs at once, without review."],
  idempotent: ["success", "If its answer is lost, it is repeated with the same key."],
  reconcilable: ["accent", "If its answer is lost, the gateway checks in the App whether it was applied."],
  "non-idempotent": ["warning", "If its answer is lost, a person must check in the App whether it was applied."],
};

export function EffectBadge({ effect }: { effect: Effect }): ReactNode {
  const [tone, meaning] = EFFECTS[effect];
  return (
    <Badge tone={tone} title={meaning}>
      {effect}
    </Badge>
  );
}

export function Code({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <code className={cn("wrap-anywhere font-mono text-xs", className)}>{children}</code>;
}

export function shortHash(hash: string): string {
  return hash.slice(hash.indexOf(":") + 1).slice(0, 8);
}

/** `name` is `<app>.<resource>`. */
export function ResourceLink({ name, children }: { name: string; children?: ReactNode }): ReactNode {
  const [app, key] = name.split(".");
  return (
    <Link href={`${useTenant().base}/apps/${app}/${key}`} className="link">
      {children ?? key}
    </Link>
  );
}
