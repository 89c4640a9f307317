import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import type { Impact } from "@/lib/catalog/impact";
import { DeployChoices, GrantChoices, some } from "./rollout-choices";
import type { Rollout } from "./use-rollout";

const TONES = { gone: "danger", changed: "warning", added: "success" } as const;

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
  const { operations, agents, roles, rules, plans, plan_count } = impact;
  const added = operations.filter(({ change }) => change === "added").map(({ name }) => name);
  const users = [
    ...rules.map((each) => ({ ...each, kind: "Rule", path: `/rules#${each.name}` })),
    ...plans.map((each) => ({ ...each, kind: "Plan", name: `Proposed by ${each.agent}`, path: `/plans/${each.id}` })),
  ];
  const totals = [
    plural(agents.length, "agent"),
    plural(roles.length, "role"),
    plural(rules.length, "rule"),
    plural(plan_count, "waiting Plan"),
  ];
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
        {added.length > 0 && <Row label={<Badge tone={TONES.added}>added</Badge>}>{some(added)}</Row>}
        {roles.map(({ name, operations: lost, lacks }) => (
          <Row key={`role ${name}`} label="Role">
            {name}{" "}
            <span className="text-muted">
              is locked out of {some(lost)} as soon as this is saved, until it is given {some(lacks)}.
            </span>
          </Row>
        ))}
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

/** What a revision changes for those who use its App, with the choice of whom to deploy and what to grant. */
export function RevisionImpact({ rollout, verb = "Also deploy" }: { rollout: Rollout; verb?: string }): ReactNode {
  return (
    <QueryState query={rollout.impact}>
      {(impact) => (
        <>
          <Report impact={impact} />
          <DeployChoices impact={impact} rollout={rollout} verb={verb} />
          <GrantChoices impact={impact} rollout={rollout} />
        </>
      )}
    </QueryState>
  );
}
