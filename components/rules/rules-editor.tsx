import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { FaultSummary } from "@/components/forms/faults";
import { merge, uncombinedIn } from "@/components/forms/merge";
import { isSame } from "@/components/forms/rows";
import { useSaveOver } from "@/components/forms/use-save";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { useKept } from "@/components/ui/use-kept";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import { ReplayCard } from "./replay-card";
import { RuleForm } from "./rule-form";
import { RuleRow } from "./rule-row";
import { Suggestions } from "./suggestions";
import { useReplay } from "./use-advice";

type Saved = TenantAnswer<"GET /rules">;

/** The rules as they are being edited, and as they were when that began. */
type Draft = { base: { rules: RuleDefinition[]; version: string }; rules: RuleDefinition[] };

function draftOf({ rules: saved, version }: Saved): Draft {
  const rules = saved.map((rule) => rule.definition);
  return { base: { rules, version }, rules };
}

export function RulesEditor({ saved }: { saved: Saved }): ReactNode {
  const tenant = useTenant();
  const [draft, setDraft] = useKept<Draft>(`draft of rules ${tenant.me.email} ${tenant.slug}`);
  // The list stands still while a rule is open, since the form knows its rule by its place.
  const [editing, setEditing] = useState<(Draft & { at: number }) | null>(null);
  const { base, rules } = editing ?? draft ?? draftOf(saved);
  const replay = useReplay(rules);
  const save = useSaveOver("rules", base, "The rules are saved, and apply to open Plans too.", (newer) => {
    setDraft({ base: newer, rules: merge(base.rules, rules, newer.rules) });
    return uncombinedIn(base.rules, rules, newer.rules);
  });

  const change = (changed: RuleDefinition[]): void => setDraft({ base, rules: changed });
  const edit = (at: number): void => setEditing({ base, rules, at });
  const submit = (): void => save.mutate(rules, { onSuccess: () => setDraft(null) });
  function discard(): void {
    setDraft(null);
    save.reset();
  }

  return (
    <>
      <Card>
        <CardHeader
          title="In order"
          description="Each Step gets the first rule that matches it. A Plan must satisfy the rules of all its Steps."
          actions={
            <Button onClick={() => edit(rules.length)}>
              <Plus />
              Add a rule
            </Button>
          }
        />
        <ol aria-label="Rules">
          {rules.map((rule, at) => (
            <RuleRow
              key={rule.name}
              rule={rule}
              position={at}
              saved={saved.rules.find(({ definition }) => isSame(definition, rule))}
              replayed={replay.data?.plans ? replay.data.rules.find(({ name }) => name === rule.name) : undefined}
              onMove={(by) => change(rules.toSpliced(at, 1).toSpliced(Math.max(0, at + by), 0, rule))}
              onEdit={() => edit(at)}
              onRemove={() => change(rules.toSpliced(at, 1))}
            />
          ))}
        </ol>
        <p className="bg-subtle px-4 py-2.5 text-muted">
          {rules.length > 0 ? "Any other Step" : "With no rules, each Plan"} needs one approval, from a member who is
          allowed to approve Plans and to read its records.
        </p>
      </Card>
      <Suggestions rules={rules} onAdd={(rule) => change([...rules, rule])} />
      <ReplayCard replay={replay} />
      {(!isSame(base.rules, rules) || save.isError || saved.rules.some(({ lapsed }) => lapsed)) && (
        <div className="sticky bottom-4 mx-auto flex max-w-xl flex-col gap-2 rounded-lg border bg-raised p-2 shadow-pop">
          <FaultSummary error={save.error} />
          <div className="flex items-center gap-2">
            <span className="mr-auto px-1 font-medium">Not in effect yet</span>
            {draft && (
              <Button variant="ghost" onClick={discard}>
                Discard
              </Button>
            )}
            <Button variant="primary" busy={save.isPending} onClick={submit}>
              Save the rules
            </Button>
          </div>
        </div>
      )}
      {editing !== null && (
        <RuleForm
          rules={rules}
          position={editing.at}
          choices={saved.choices}
          onClose={() => setEditing(null)}
          onDone={(changed) => {
            change(changed);
            setEditing(null);
          }}
        />
      )}
    </>
  );
}
