import type { ReactNode } from "react";
import { TagsInput } from "@/components/forms/tags-input";
import type { Drafting } from "@/components/forms/use-draft";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { type Duration, hasApprovers, type RuleDraft, UNITS } from "./rule-draft";

type DurationProps = {
  label: string;
  placeholder?: string;
  error: string | undefined;
  value: Duration;
  onChange: (value: Duration) => void;
};

function DurationField({ label, placeholder, error, value, onChange }: DurationProps): ReactNode {
  return (
    <div className="flex items-start gap-2">
      <Field label={label} className="flex-1" error={error}>
        <Input
          type="number"
          min={1}
          placeholder={placeholder}
          value={value.amount}
          onChange={(event) => onChange({ ...value, amount: event.target.value })}
        />
      </Field>
      <Select
        aria-label={`${label}: unit`}
        className="mt-6.5"
        value={value.unit}
        onChange={(event) => onChange({ ...value, unit: event.target.value })}
      >
        {Object.entries(UNITS).map(([name, seconds]) => (
          <option key={name} value={seconds}>
            {name}
          </option>
        ))}
      </Select>
    </div>
  );
}

type Props = Drafting<RuleDraft> & { roles: readonly string[]; faultAt: (path: string) => string | undefined };

/** What a rule does with the Steps that it matches: how many it approves, who decides them and who sees them. */
export function RuleTerms({ draft, change, bind, roles, faultAt }: Props): ReactNode {
  const tick = (key: "principal" | "excludePrincipal" | "isPrivate", label: string): ReactNode => (
    <Checkbox label={label} checked={draft[key]} onChange={(event) => change({ [key]: event.target.checked })} />
  );
  const isReview = draft.outcome === "review";
  return (
    <>
      {draft.outcome === "approve" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field
            label="Budget, in Steps"
            hint={
              draft.budgetSteps
                ? "A Plan that it does not cover goes to people, and you are told."
                : "Without a budget, an agent can make any number of these changes unseen."
            }
            error={faultAt("/budget/steps")}
          >
            <Input type="number" min={1} placeholder="No limit" {...bind("budgetSteps")} />
          </Field>
          <DurationField
            label="In any"
            error={faultAt("/budget/per_seconds")}
            value={draft.budgetTime}
            onChange={(budgetTime) => change({ budgetTime })}
          />
        </div>
      )}
      {isReview && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Approvals" error={faultAt("/approvals")}>
            <Input type="number" min={1} max={20} placeholder="1" {...bind("approvals")} />
          </Field>
          <DurationField
            label="Expires after"
            placeholder="The usual time"
            error={faultAt("/expires_after_seconds")}
            value={draft.expiresAfter}
            onChange={(expiresAfter) => change({ expiresAfter })}
          />
        </div>
      )}
      {tick("isPrivate", "Private: only its approvers and the member for whom the agent acts see the values")}
      {hasApprovers(draft) && (
        <>
          <Field label="Approvers' roles" error={faultAt("/approvers")}>
            <TagsInput
              placeholder={draft.principal ? "None" : "Any that can approve"}
              values={draft.roles}
              suggestions={roles.map((value) => ({ value }))}
              onChange={(chosen) => change({ roles: chosen })}
            />
          </Field>
          <div className="flex flex-col gap-1">
            {tick("principal", "The member for whom the agent acts may approve")}
            {isReview && tick("excludePrincipal", "Do not count the vote of the member for whom the agent acts")}
            {faultAt("/exclude_principal") && <p className="text-danger text-xs">Tick only one of these two.</p>}
          </div>
        </>
      )}
    </>
  );
}
