import type { UseQueryResult } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Value } from "@/components/diff/value";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Replay } from "@/lib/plans/rules/replay-schemas";
import { ReplaySummary } from "./replay-summary";

function Disagreement({
  plan_id,
  title,
  created_at,
  outcome,
  fate,
  rule,
  values,
}: Replay["disagreements"][number]): ReactNode {
  const { base } = useTenant();
  return (
    <li className="wrap-anywhere border-t px-4 py-2.5">
      <Link href={`${base}/plans/${plan_id}`} prefetch={false} className="link font-medium">
        <VisibleText text={title} />
      </Link>{" "}
      <RelativeTime time={created_at} className="text-muted text-xs" />
      <p className="text-muted">
        “{rule}” would {outcome} it. People {fate === "changed" ? "revised it before they approved" : `${fate} it`}.
      </p>
      {Object.entries(values).map(([name, value]) => (
        <p key={name}>
          <span className="font-mono text-muted text-xs">{name}</span> <Value value={value} brief />
        </p>
      ))}
    </li>
  );
}

export function ReplayCard({ replay }: { replay: UseQueryResult<Replay> }): ReactNode {
  return (
    <Card>
      <CardHeader title="Replay" description="The rules above, tried on past Plans. It changes nothing." />
      <QueryState query={replay}>
        {(shown) => (
          <div aria-busy={replay.isPlaceholderData} className={cn(replay.isPlaceholderData && "opacity-70")}>
            <CardBody>
              <ReplaySummary replay={shown} />
            </CardBody>
            <ul aria-label="Where people decided otherwise">
              {shown.disagreements.map((each) => (
                <Disagreement key={each.plan_id} {...each} />
              ))}
            </ul>
          </div>
        )}
      </QueryState>
    </Card>
  );
}
