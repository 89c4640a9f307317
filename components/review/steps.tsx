import { type ReactNode, useMemo, useState } from "react";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { formatNumber, humanize, plural } from "@/components/ui/format";
import { Kbd } from "@/components/ui/kbd";
import { KeyHints } from "@/components/ui/key-hints";
import { Notice } from "@/components/ui/notice";
import { SearchInput } from "@/components/ui/search-input";
import { useKeys } from "@/components/ui/use-keys";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";
import { linesOf, operationName, operationOf, recordName } from "@/lib/plans/words/step-words";
import { own } from "@/lib/platform/json";
import { groupSteps } from "./groups";
import { isBatch, StepList } from "./step-list";
import type { Reviewing } from "./use-reviewing";
import { WarningSummary } from "./warning-summary";

const READING_KEYS = { "j k": "move", o: "details" };
const EDITING_KEYS = { x: "leave out", c: "say why" };

function textOf(plan: Review, step: ReviewStep, notes: StepNotes): string {
  const operation = operationOf(plan.operations, step);
  const lines = linesOf(step).map(({ field, before, after }) => [
    field,
    own(operation?.labels ?? {}, field) ?? humanize(field),
    before,
    after,
  ]);
  const about = [recordName(step), step.id, step.operation, operationName(step, operation), step.reason, step.odd];
  return JSON.stringify([about, lines, notes.names.get(step.index)]).toLowerCase();
}

function isTroubled({ status, error, mismatches }: ReviewStep): boolean {
  return (
    ["failed", "stale", "unknown"].includes(status) || mismatches.length > 0 || (status === "pending" && error !== null)
  );
}

type Props = { plan: Review; reviewing: Reviewing; notes: StepNotes };

/** The Steps of a Plan, and for a batch the means to narrow them. */
export function Steps({ plan, reviewing, notes }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const [only, setOnly] = useState("");
  const [folded, setFolded] = useState(false);
  useKeys({ f: () => setFolded(!folded) });
  const allGroups = useMemo(() => groupSteps(plan), [plan]);

  const subsets = [
    {
      key: "attention",
      label: "With a warning",
      has: (step: ReviewStep) => step.odd !== null || notes.warnings.has(step.index) || isTroubled(step),
    },
    { key: "left-out", label: "Left out", has: (step: ReviewStep) => reviewing.leftOut.has(step.index) },
    { key: "edited", label: "Edited", has: (step: ReviewStep) => step.edited },
  ];
  const subset = subsets.find(({ key }) => key === only);
  const wanted = search.trim().toLowerCase();
  const isShown = (step: ReviewStep): boolean =>
    (subset?.has(step) ?? true) && (!wanted || textOf(plan, step, notes).includes(wanted));
  const groups = allGroups
    .map((group) => ({ ...group, steps: group.steps.filter(isShown) }))
    .filter((group) => group.steps.length > 0);
  const shown = groups.reduce((sum, group) => sum + group.steps.length, 0);

  return (
    <section aria-label="Steps" className="flex flex-col gap-3">
      {notes.checkError && (
        <Notice title="The records could not be checked for changes">{notes.checkError.message}</Notice>
      )}
      {isBatch(plan) && (
        <>
          <WarningSummary notes={notes} onShow={() => setOnly("attention")} />
          <div className="flex flex-wrap items-center gap-2">
            <SearchInput
              label="Search Steps"
              className="max-sm:flex-[1_1_10rem] sm:w-64"
              value={search}
              onChange={setSearch}
            />
            <Select
              aria-label="Steps to show"
              className="max-sm:w-36"
              value={only}
              onChange={(event) => setOnly(event.target.value)}
            >
              <option value="">All Steps</option>
              {subsets.map(({ key, label, has }) => (
                <option key={key} value={key}>
                  {label} ({formatNumber(plan.steps.filter(has).length)})
                </option>
              ))}
            </Select>
            {allGroups.length > 1 && (
              <Button className="max-sm:hidden" onClick={() => setFolded(!folded)}>
                {folded ? "Unfold" : "Fold"} {formatNumber(allGroups.length)} groups
                <Kbd aria-hidden className="text-muted max-md:hidden">
                  f
                </Kbd>
              </Button>
            )}
            <p role="status" className="text-muted text-xs sm:ml-auto">
              {shown < plan.steps.length
                ? `Showing ${formatNumber(shown)} of ${plural(plan.steps.length, "Step")}${reviewing.mayEdit ? ". A decision covers them all." : ""}`
                : notes.checking
                  ? "Checking the records for changes…"
                  : "Steps run in the order of their numbers."}
            </p>
          </div>
        </>
      )}
      {plan.steps.length > 1 && (
        <KeyHints
          hints={
            reviewing.mayEdit
              ? { ...READING_KEYS, ...EDITING_KEYS, ...(!plan.viewer.why_not_edit && { e: "edit" }), m: "comment" }
              : READING_KEYS
          }
        />
      )}
      <Card>
        {shown === 0 && <EmptyState title="No Step matches">Try other words, or show all Steps.</EmptyState>}
        <StepList plan={plan} groups={groups} reviewing={reviewing} notes={notes} folded={folded} />
      </Card>
    </section>
  );
}
