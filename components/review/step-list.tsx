import { defaultRangeExtractor, useWindowVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { cn } from "@/components/ui/cn";
import { useKeys } from "@/components/ui/use-keys";
import type { Review, ReviewStep } from "@/lib/plans/views/schemas";
import { commonPlaceOf, operationOf } from "@/lib/plans/words/step-words";
import { EditStep, isEditable } from "./edit-step";
import { GroupRow } from "./group-row";
import type { Group } from "./groups";
import { OddRow } from "./odd-row";
import { StepRow } from "./step-row";
import type { Reviewing } from "./use-reviewing";

/** Up to this many Steps are shown open. More make a table, of which only the rows in sight exist. */
const OPEN_STEPS = 5;
/** Keeps the cursor's row clear of the decision bar. */
const BAR_HEIGHT = 140;

export function isBatch(plan: Review): boolean {
  return plan.steps.length > OPEN_STEPS;
}

type Row = { key: string; group: Group; step?: ReviewStep };

type Props = { plan: Review; groups: readonly Group[]; reviewing: Reviewing; notes: StepNotes; folded: boolean };

export function StepList({ plan, groups, reviewing, notes, folded }: Props): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  const [cursor, setCursor] = useState<string | null>(null);
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [editing, setEditing] = useState<ReviewStep | null>(null);

  const commonPlace = useMemo(() => commonPlaceOf(plan), [plan]);
  const batch = isBatch(plan);
  // A group's own toggle counts only until all are folded or unfolded.
  const toggleOf = ({ key, step }: Omit<Row, "group">): string => (step ? key : `${folded} ${key}`);
  const isOpen = (group: Group): boolean => folded === toggled.has(toggleOf(group));
  const rows = groups.flatMap((group): Row[] => {
    const steps = group.steps.map((step) => ({ key: String(step.index), group, step }));
    if (!batch) return steps;
    return [{ key: group.key, group }, ...(isOpen(group) ? steps : [])];
  });
  const at = rows.findIndex((row) => row.key === cursor);
  const current = rows[at] ?? (plan.steps.length === 1 ? rows[0] : undefined);

  // What stands above the list changes height as warnings and votes arrive.
  useLayoutEffect(() => setTop(Math.round((list.current?.getBoundingClientRect().top ?? 0) + window.scrollY)));
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => 41,
    getItemKey: (index) => rows[index]?.key ?? index,
    overscan: 15,
    scrollMargin: top,
    useFlushSync: false,
    // The cursor's row stays, because it may hold the focus or a comment that is being typed.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), ...(at < 0 ? [] : [at])])].sort((a, b) => a - b),
  });

  function elementOf(index: number): HTMLElement | null | undefined {
    return list.current?.querySelector<HTMLElement>(`[data-index="${index}"]`);
  }

  function move(by: 1 | -1): void {
    const index = at < 0 ? (virtualizer.range?.startIndex ?? 0) : at + by;
    const row = rows[index];
    if (!row) return;
    flushSync(() => setCursor(row.key));
    elementOf(index)?.focus({ preventScroll: true });
    elementOf(index)?.scrollIntoView({ block: "nearest" });
  }

  function toggle(row: Row): void {
    const key = toggleOf(row);
    setToggled((old) => new Set(old.has(key) ? [...old].filter((other) => other !== key) : [...old, key]));
  }

  function toggleExclusion({ group, step }: Row): void {
    if (step) reviewing.exclude(step.index, !reviewing.leftOut.has(step.index));
    else reviewing.toggleGroup(group.steps.map(({ index }) => index));
  }

  function sayWhy(step: ReviewStep): void {
    flushSync(() => reviewing.exclude(step.index, true));
    elementOf(at)?.querySelector<HTMLElement>("input[type=text]")?.focus();
  }

  const mayExclude = reviewing.mayEdit && (plan.steps.length > 1 || plan.steps[0]?.status === "excluded");
  const mayEdit = (step: ReviewStep): boolean =>
    reviewing.mayEdit && plan.viewer.why_not_edit === null && isEditable(step, operationOf(plan.operations, step));
  const step = current?.step;
  useKeys({
    j: () => move(1),
    k: () => move(-1),
    o: current && (() => toggle(current)),
    Enter: rows[at] && current && (() => toggle(current)),
    x: current && mayExclude ? () => toggleExclusion(current) : undefined,
    c: step && mayExclude ? () => sayWhy(step) : undefined,
    e: step && mayEdit(step) ? () => setEditing(step) : undefined,
  });

  const items = virtualizer.getVirtualItems();
  return (
    <>
      <ul
        ref={list}
        // Without a flow root, the first row's margin would move the list itself, and with it `top`, without end.
        className="-mt-px flow-root [overflow-anchor:none]"
        style={{ paddingBottom: virtualizer.getTotalSize() + top - (items.at(-1)?.end ?? top) }}
      >
        {items.map(({ index, start }, position) => {
          const row = rows[index];
          if (!row) return null;
          const shared = {
            plan,
            notes,
            reviewing,
            onToggle: () => toggle(row),
            onExclude: mayExclude ? () => toggleExclusion(row) : undefined,
          };
          return (
            <li
              key={row.key}
              ref={virtualizer.measureElement}
              data-index={index}
              tabIndex={-1}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              onFocus={() => setCursor(row.key)}
              className={cn(
                "relative scroll-mt-16 border-t outline-none",
                index === at &&
                  rows.length > 1 &&
                  "after:pointer-events-none after:absolute after:inset-0 after:border-accent after:border-l-2 after:bg-accent/5",
              )}
              style={{ marginTop: start - (items[position - 1]?.end ?? top), scrollMarginBottom: BAR_HEIGHT }}
            >
              {row.step ? (
                <StepRow
                  {...shared}
                  step={row.step}
                  grouped={batch && (!row.group.isOdd || Object.keys(plan.operations).length === 1)}
                  commonPlace={commonPlace}
                  open={batch === toggled.has(row.key)}
                  onEdit={mayEdit(row.step) ? setEditing : undefined}
                />
              ) : row.group.isOdd ? (
                <OddRow {...shared} group={row.group} open={isOpen(row.group)} />
              ) : (
                <GroupRow {...shared} group={row.group} open={isOpen(row.group)} />
              )}
            </li>
          );
        })}
      </ul>
      {editing && (
        <EditStep
          step={editing}
          operation={operationOf(plan.operations, editing)}
          names={notes.names.get(editing.index)}
          reviewing={reviewing}
          onClose={() => setEditing(null)}
        />
      )}
    </>
  );
}
