import { CircleCheck, CircleDashed, CircleHelp, CircleX, Gauge, Lock, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { approversOf } from "@/components/plans/approvers";
import { formatNumber, formatPeriod, plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { DecisionView, Review } from "@/lib/plans/views/schemas";

const NAMED_DECIDERS = 4;

function Line({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-2 [&>svg]:mt-0.5 [&>svg]:size-4 [&>svg]:shrink-0">
      {icon}
      <div className="wrap-anywhere min-w-0">{children}</div>
    </li>
  );
}

function Requirement({ requirement }: { requirement: Review["requirements"][number] }): ReactNode {
  const { rule, doubted, approvals, received, exclude_principal, deciders } = requirement;
  const from = approversOf(requirement);
  const met = received >= approvals;
  const more = deciders.length > NAMED_DECIDERS ? ` and ${plural(deciders.length - NAMED_DECIDERS, "other")}` : "";
  return (
    <Line icon={met ? <CircleCheck className="text-success" /> : <CircleDashed className="text-muted" />}>
      {rule ? `The rule “${rule}” needs` : "Needs"} {plural(approvals, "approval")}
      {from && ` from ${from}`}
      {exclude_principal && ", not counting the member for whom the agent acts"}
      {received > 0 && `, and has ${received}`}.{" "}
      {doubted && "It applies because its condition failed with an error, or needs a value that is not known yet. "}
      {!met && deciders.length > 0 && (
        <span className="text-muted">
          Can still decide: {deciders.slice(0, NAMED_DECIDERS).join(", ")}
          {more}.
        </span>
      )}
      {deciders.length < approvals - received && (
        <span className="text-warning">
          {" "}
          Too few members can approve it. An owner must give someone the role or permissions that it needs.
        </span>
      )}
    </Line>
  );
}

function Decision({ decision: { verdict, by, rule, at, comment } }: { decision: DecisionView }): ReactNode {
  const approved = verdict === "approve";
  return (
    <Line icon={approved ? <CircleCheck className="text-success" /> : <CircleX className="text-danger" />}>
      <span className="font-medium">{rule ? `The rule “${rule}”, by ${by},` : by}</span>{" "}
      {approved ? "approved" : "rejected"} this <RelativeTime time={at} className="text-muted" />
      {comment && !rule && (
        <p className="mt-1 w-fit whitespace-pre-wrap rounded-md bg-subtle px-2.5 py-1.5">
          <VisibleText text={comment} />
        </p>
      )}
    </Line>
  );
}

function OverBudget({ rule, steps, per_seconds, spent, needed }: NonNullable<Review["over_budget"]>): ReactNode {
  return (
    <Line icon={<Gauge className="text-warning" />}>
      The rule “{rule}” did not approve this, because its budget was {plural(steps, "Step")} in any{" "}
      {formatPeriod(per_seconds)}. This Plan needed {formatNumber(needed)}
      {spent > 0 && `, and ${formatNumber(spent)} had been spent`}.
    </Line>
  );
}

/** The edits and votes so far, and the votes that the rules still ask for. */
export function Approvals({ plan }: { plan: Review }): ReactNode {
  const requirements = plan.approval === "awaiting" ? plan.requirements : [];
  return (
    <ul aria-label="Decisions" className="flex flex-col gap-2 px-4 py-2.5 empty:hidden">
      {plan.private && (
        <Line icon={<Lock className="p-px text-muted" />}>
          This Plan is private. Only {plan.principal} and the approvers of its rule see its values
          {plan.viewer.shut_out && ", and you are not one of them"}.
        </Line>
      )}
      {plan.over_budget && <OverBudget {...plan.over_budget} />}
      {plan.unchecked_rules.map((rule) => (
        <Line key={rule} icon={<CircleHelp className="text-warning" />}>
          The rule “{rule}” could not check every Step: its condition reads a value that was too large to keep.
          {plan.approval === "awaiting" && " Look at that value in the App."}
        </Line>
      ))}
      {plan.revisions.map(({ by, at }) => (
        <Line key={at} icon={<Pencil className="p-px text-muted" />}>
          <span className="font-medium">{by}</span> revised this <RelativeTime time={at} className="text-muted" />
        </Line>
      ))}
      {plan.decisions.map((decision) => (
        <Decision key={`${decision.by} ${decision.rule} ${decision.verdict}`} decision={decision} />
      ))}
      {plan.rejecting_rule && (
        <Line icon={<CircleX className="text-danger" />}>
          The rule “{plan.rejecting_rule}” now rejects this. Approving it will end it as rejected, unless the Steps that
          the rule matches are edited or left out.
        </Line>
      )}
      {plan.needs_confirming && (
        <Line icon={<CircleDashed className="text-muted" />}>
          Since a change of the rules or of rights, this Plan needs no further vote. It waits only for someone to press
          Approve, who may have approved it before.
        </Line>
      )}
      {requirements.map((requirement) => (
        <Requirement key={requirement.rule} requirement={requirement} />
      ))}
    </ul>
  );
}
