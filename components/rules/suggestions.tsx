import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { formatPeriod, plural } from "@/components/ui/format";
import { FormError } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import type { Suggestion } from "@/lib/plans/rules/suggest";
import { ReplaySummary } from "./replay-summary";

type Props = { rules: readonly RuleDefinition[]; onAdd: (rule: RuleDefinition) => void };

function Suggested({ suggestion, onAdd }: Pick<Props, "onAdd"> & { suggestion: Suggestion }): ReactNode {
  const { rule, agent, fields, approved_plans, saved_reviews, replay } = suggestion;
  return (
    <li className="wrap-anywhere flex flex-col gap-2 border-t px-4 py-3 first:border-t-0">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <h3 className="font-medium">
          Approve {rule.operations?.[0]}
          {fields.length > 0 && <VisibleText text={` of ${fields.join(", ")}`} />} by {agent}
        </h3>
        <Button size="sm" onClick={() => onAdd(rule)}>
          Add to the draft
        </Button>
      </div>
      <p>
        People approved this as proposed in {plural(approved_plans, "Plan")}. The rule would have saved{" "}
        {plural(saved_reviews, "review")}.
        {rule.budget &&
          ` Its budget is the most that they approved in any ${formatPeriod(rule.budget.per_seconds)}: ${plural(rule.budget.steps, "Step")}.`}
      </p>
      <CodeBlock code={rule.when ?? ""} />
      <details>
        <summary className="w-fit text-muted">Its replay, after the saved rules</summary>
        <ReplaySummary replay={replay} />
      </details>
    </li>
  );
}

export function Suggestions({ rules, onAdd }: Props): ReactNode {
  const { data, error } = useApi(useTenant().api("GET /rules/suggestions"), { staleTime: 60_000 });
  const offered = data?.suggestions.filter(({ rule }) => !rules.some(({ name }) => name === rule.name)) ?? [];
  if (offered.length === 0 && !error) return null;
  return (
    <Card>
      <CardHeader
        title="Suggested rules"
        description="For changes that people keep approving, and never edited or rejected in the Plans that you may read. None applies until you save it."
      />
      <FormError error={error} />
      <ul aria-label="Suggested rules">
        {offered.map((suggestion) => (
          <Suggested key={suggestion.rule.name} suggestion={suggestion} onAdd={onAdd} />
        ))}
      </ul>
    </Card>
  );
}
