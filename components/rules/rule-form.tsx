import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { TagsInput } from "@/components/forms/tags-input";
import { useDraft } from "@/components/forms/use-draft";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { isWithin } from "@/lib/contract/values";
import type { RuleList } from "@/lib/plans/rules/list-rules";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import { ReplaySummary } from "./replay-summary";
import { draftOf, ruleOf } from "./rule-draft";
import { RuleTerms } from "./rule-terms";
import { useCheck, useReplay } from "./use-advice";

type Props = {
  rules: readonly RuleDefinition[];
  /** One past the end for a new rule. */
  position: number;
  choices: RuleList["choices"];
  onDone: (rules: RuleDefinition[]) => void;
  onClose: () => void;
};

export function RuleForm({ rules, position, choices, onDone, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const drafting = useDraft(draftOf(rules[position] ?? {}));
  const { draft, change, bind } = drafting;
  const rule = ruleOf(draft);
  const withRule = rules.toSpliced(position, 1, rule);
  const isTaken = withRule.filter(({ name }) => name === rule.name).length > 1;

  const check = useCheck(rule).data;
  const isValid = check?.issues.length === 0 && !isTaken;
  const replay = useReplay(isValid ? withRule : null);
  // The check in sight may be of what was typed a moment ago.
  const finish = useMutation({
    mutationFn: () => tenant.api("POST /rules/check").send({ rule }),
    onSuccess: ({ issues }) => issues.length === 0 && !isTaken && onDone(withRule),
  });
  const faultAt = (path: string): string | undefined =>
    check?.issues.find((issue) => isWithin(issue.path, path))?.message;
  const suggest = (values: string[]): { value: string }[] => values.map((value) => ({ value }));

  return (
    <FormDialog
      wide
      title={rules[position] ? `Edit the rule “${rules[position].name}”` : "Add a rule"}
      action="Put in the draft"
      change={finish}
      onSubmit={() => finish.mutate()}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" error={isTaken ? "Another rule has this name." : rule.name ? faultAt("/name") : undefined}>
          <Input required placeholder="two-for-deletes" {...bind("name")} />
        </Field>
        <Field label="Outcome">
          <Select {...bind("outcome")}>
            <option value="review">Review by people</option>
            {(tenant.can("approvals.decide") || draft.outcome === "approve") && (
              <option value="approve">Approve, in your name</option>
            )}
            <option value="reject">Reject</option>
          </Select>
        </Field>
        <Field label="Connections" error={faultAt("/connections")}>
          <TagsInput
            placeholder="Any"
            values={draft.connections}
            suggestions={suggest(choices.connections)}
            onChange={(connections) => change({ connections })}
          />
        </Field>
        <Field label="Operations" error={faultAt("/operations")}>
          <TagsInput
            placeholder="Any"
            values={draft.operations}
            suggestions={suggest(choices.operations)}
            onChange={(operations) => change({ operations })}
          />
        </Field>
      </div>
      <Field label="Condition" hint="Optional, in CEL." error={faultAt("/when")}>
        <Textarea
          rows={2}
          spellCheck={false}
          autoCapitalize="none"
          placeholder="record.status == 'submitted'"
          className="field-sizing-content min-h-14 font-mono"
          {...bind("when")}
        />
      </Field>
      <div aria-live="polite" className="flex flex-col gap-2 empty:hidden">
        {check?.warnings.map(({ message }) => (
          <Notice key={message} tone="warning">
            {message}
          </Notice>
        ))}
      </div>
      <details className="-mt-2 text-xs">
        <summary className="w-fit text-muted">What a condition can read</summary>
        {Object.entries(check?.fields ?? {}).map(([variable, fields]) => (
          <p key={variable} className="wrap-anywhere mt-1 font-mono">
            {variable}. <span className="text-muted">{fields.join(", ")}</span>
          </p>
        ))}
      </details>
      <RuleTerms {...drafting} roles={choices.roles} faultAt={faultAt} />
      {isValid && replay.data && (
        <div role="status" className="rounded-md bg-subtle px-3 py-2">
          <ReplaySummary replay={replay.data} />
        </div>
      )}
    </FormDialog>
  );
}
