import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import type { Impact } from "@/lib/catalog/impact";

const TONES = { gone: "danger", changed: "warning", added: "success" } as const;
const MOST_NAMED = 6;

function some(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

function Row({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-3 px-4 py-2">
      <span className="w-16 shrink-0 text-muted">{label}</span>
      <span className="wrap-anywhere min-w-0">{children}</span>
    </li>
  );
}

function Report({ impact }: { impact: Impact }): ReactNode {
  const { base } = useTenant();
  const { operations, agents, rules, plans, plan_count } = impact;
  const added = operations.filter(({ change }) => change === "added").map(({ name }) => name);
  const users = [
    ...agents.map((each) => ({ ...each, kind: "Agent", path: `/agents/${each.name}` })),
    ...rules.map((each) => ({ ...each, kind: "Rule", path: `/rules#${each.name}` })),
    ...plans.map((each) => ({ ...each, kind: "Plan", name: `Proposed by ${each.agent}`, path: `/plans/${each.id}` })),
  ];
  const totals = [plural(agents.length, "agent"), plural(rules.length, "rule"), plural(plan_count, "waiting Plan")];
  const isRepinned = operations.some(({ aspects }) => aspects.includes("pinned tool"));
  const waiting = isRepinned
    ? " A waiting Plan keeps the pins that it was proposed with, and calls no tool that differs from them."
    : " A waiting Plan still sends what it was proposed with.";
  const description =
    operations.length === added.length
      ? "No operation is gone or changed."
      : `It affects ${totals.join(", ")}.${plan_count > 0 ? waiting : ""}`;
  return (
    <Card>
      <CardHeader title="Impact" description={description} />
      <ul aria-label="Impact" className="divide-y">
        {operations.map(
          ({ name, change, aspects }) =>
            change !== "added" && (
              <Row key={name} label={<Badge tone={TONES[change]}>{change}</Badge>}>
                {name} <span className="text-muted">{aspects.join(", ")}</span>
              </Row>
            ),
        )}
        {added.length > 0 && (
          <Row label={<Badge tone={TONES.added}>added</Badge>}>
            {some(added)} <span className="text-muted">Agents need a Policy and a role that allow these.</span>
          </Row>
        )}
        {users.map(({ kind, name, path, operations: used }) => (
          <Row key={path} label={kind}>
            <Link href={base + path} target="_blank" className="text-accent underline">
              {name}
            </Link>{" "}
            <span className="text-muted">{some(used)}</span>
          </Row>
        ))}
      </ul>
    </Card>
  );
}

/** What saving this Contract would change for the agents, rules and waiting Plans that use its App. */
export function RevisionImpact({ contractJson }: { contractJson: string }): ReactNode {
  const endpoint = useTenant().api("POST /contracts/impact");
  const query = useQuery({
    queryKey: [endpoint.path, contractJson],
    queryFn: () => endpoint.send({ contract_json: contractJson }),
    gcTime: 0,
  });
  return <QueryState query={query}>{(impact) => <Report impact={impact} />}</QueryState>;
}
