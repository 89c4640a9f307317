import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { FaultSummary } from "@/components/forms/faults";
import { applyDocument, useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { useKept } from "@/components/ui/use-kept";
import { canonicalText } from "@/lib/contract/values";
import type { RuleList } from "@/lib/plans/rules/list-rules";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import { ReplayCard } from "./replay-card";
import { RuleForm } from "./rule-form";
import { RuleRow } from "./rule-row";
import { Suggestions } from "./suggestions";
import { useReplay } from "./use-advice";

/** The rules as they are being edited, and as they were when that began. */
type Draft = { base: RuleDefinition[]; rules: RuleDefinition[] };

function isSame(a: object, b: object): boolean {
  const [first, second] = [a, b].map((each) => canonicalText(JSON.parse(JSON.stringify(each))));
  return first === second;
}

function definitionsOf({ rules }: RuleList): RuleDefinition[] {
  return rules.map((rule) => rule.definition);
}

export function RulesEditor({ saved, reload }: { saved: RuleList; reload: () => Promise<unknown> }): ReactNode {
  const tenant = useTenant();
  const [draft, setDraft] = useKept<Draft>(`rules ${tenant.me.email} ${tenant.slug}`);
  const [editing, setEditing] = useState<number | null>(null);
  const { base, rules } = draft ?? { base: definitionsOf(saved), rules: definitionsOf(saved) };
  const replay = useReplay(rules);

  const save = useChange(async () => {
    // Rules are replaced as a whole, which would silently undo what someone else has saved meanwhile.
    const current = definitionsOf(await tenant.api("GET /rules").send());
    if (!isSame(current, base)) {
      setDraft({ base: current, rules });
      await reload();
      throw new Error(
        "Someone else has changed the rules since you began. Discard your draft to see theirs, or save again to replace them.",
      );
    }
    await applyDocument(tenant.api, { rules });
    await reload();
    setDraft(null);
  }, "The rules are saved, and apply to open Plans too.");

  const change = (changed: RuleDefinition[]): void => setDraft({ base, rules: changed });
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
            <Button onClick={() => setEditing(rules.length)}>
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
              onEdit={() => setEditing(at)}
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
      {(!isSame(base, rules) || save.isError || saved.rules.some(({ lapsed }) => lapsed)) && (
        <div className="sticky bottom-4 mx-auto flex max-w-xl flex-col gap-2 rounded-lg border bg-raised p-2 shadow-pop">
          <FaultSummary error={save.error} />
          <div className="flex items-center gap-2">
            <span className="mr-auto px-1 font-medium">Not in effect yet</span>
            {draft && (
              <Button variant="ghost" onClick={discard}>
                Discard
              </Button>
            )}
            <Button variant="primary" busy={save.isPending} onClick={() => save.mutate()}>
              Save the rules
            </Button>
          </div>
        </div>
      )}
      {editing !== null && (
        <RuleForm
          rules={rules}
          position={editing}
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
