import { ArrowDown, ArrowUp, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { TroubleLines } from "@/components/health/health";
import { approversOf } from "@/components/plans/approvers";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatDuration, formatNumber, formatPeriod, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Replay } from "@/lib/plans/rules/replay-schemas";
import type { RuleDefinition } from "@/lib/plans/rules/rule";

type Props = {
  rule: RuleDefinition;
  position: number;
  /** Undefined for a rule that is new, or has been edited. */
  saved: TenantAnswer<"GET /rules">["rules"][number] | undefined;
  replayed: Replay["rules"][number] | undefined;
  onMove: (by: 1 | -1) => void;
  onEdit: () => void;
  onRemove: () => void;
};

function termsOf(rule: RuleDefinition, saved: Props["saved"]): string[] {
  const connections = rule.connections?.map((crn) => crn.replace(/^crn:.*:service\//, "")).join(", ");
  return [
    `${rule.operations?.join(", ") ?? "Any write"} in ${connections ?? "any Connection"}`,
    rule.outcome === "approve" && (saved ? `in the name of ${saved.author ?? "a former member"}` : "in your name"),
    rule.budget && `at most ${plural(rule.budget.steps, "Step")} in any ${formatPeriod(rule.budget.per_seconds)}`,
    rule.approvers &&
      `${rule.outcome === "review" ? "decided by" : "its approvers are"} ${approversOf(rule.approvers)}`,
    rule.exclude_principal && "not by the member for whom the agent acts",
    rule.expires_after_seconds && `expires after ${formatDuration(rule.expires_after_seconds * 1000)}`,
  ].filter((term) => typeof term === "string");
}

export function RuleRow({ rule, position, saved, replayed, onMove, onEdit, onRemove }: Props): ReactNode {
  const { name, outcome, when } = rule;
  const actions = [
    [`Move ${name} up`, ArrowUp, () => onMove(-1)],
    [`Move ${name} down`, ArrowDown, () => onMove(1)],
    [`Edit ${name}`, Pencil, onEdit],
    [`Remove ${name}`, Trash2, onRemove],
  ] as const;
  return (
    <li className="flex flex-wrap items-start gap-x-3 gap-y-1 border-b py-3 pr-2 pl-4">
      <span className="w-4 text-muted text-xs tabular-nums leading-5">{position + 1}</span>
      <div className="wrap-anywhere flex min-w-0 flex-1 basis-56 flex-col gap-1">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {name}
          {outcome === "review" && <Badge tone="accent">{plural(rule.approvals ?? 1, "approval")}</Badge>}
          {outcome === "approve" && <Badge tone="success">Approves</Badge>}
          {outcome === "reject" && <Badge tone="danger">Rejects</Badge>}
          {rule.private && <Badge>Private</Badge>}
          {!saved && <Badge>Not saved</Badge>}
        </p>
        <p className="text-muted">{termsOf(rule, saved).join(" · ")}</p>
        {when && (
          <code className="w-fit whitespace-pre-wrap rounded bg-subtle px-1.5 py-0.5 text-xs">
            <VisibleText text={when} />
          </code>
        )}
        {saved && <TroubleLines troubles={saved.troubles} />}
        {saved?.lapsed && (
          <p className="text-warning">
            This rule is skipped, because its author is no longer allowed to approve Plans. Save the rules to make it
            approve in your name.
          </p>
        )}
        {rule.budget && saved?.spent !== undefined && (
          <p className={saved.spent >= rule.budget.steps ? "text-warning" : "text-muted"}>
            {formatNumber(saved.spent)} of {plural(rule.budget.steps, "Step")} spent in the last{" "}
            {formatPeriod(rule.budget.per_seconds)}.
          </p>
        )}
        {replayed && (
          <p className="text-muted text-xs">
            Matches {plural(replayed.plans, "past Plan")}.{" "}
            {replayed.over_budget > 0 &&
              `Its budget would have left ${formatNumber(replayed.over_budget)} of them to people. `}
            {replayed.doubted_steps > 0 && (
              <span className="text-warning">
                For {plural(replayed.doubted_steps, "Step")}, its condition failed with an error or needed a value that
                was not known yet.{" "}
                {outcome === "approve" ? "The rule is then skipped." : "The rule then counts as a match."}
              </span>
            )}
          </p>
        )}
      </div>
      <div className="ml-auto flex">
        {actions.map(([label, Icon, run]) => (
          <Button key={label} variant="ghost" size="icon" aria-label={label} title={label} onClick={run}>
            <Icon />
          </Button>
        ))}
      </div>
    </li>
  );
}
