import type { Run } from "@/lib/bindings/run";
import { type Resource, TOOL_KEY } from "@/lib/contract/catalog";
import { resourceOfStep } from "@/lib/plans/step";
import type { Viewer } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { labelOf } from "./view";

const LONGEST_LABEL = 80;

/** A Step, or Steps that are alike with their number. */
export type StepGroup = Pick<StepRow, "binding" | "operation" | "kind" | "status"> & { _count?: number };
export type FirstStep = Pick<StepRow, "binding" | "operation" | "targetLabel">;

/** "Update note", "Close issue", "Set labels on issue". */
export function phraseOf({ key, resource }: { key: string; resource: Resource }): string {
  const verb = key.replaceAll(/[_-]/g, " ").replace(/^./, (letter) => letter.toUpperCase());
  if (resource.key === TOOL_KEY) return verb;
  return `${verb}${verb.includes(" ") ? " on" : ""} ${resource.title.toLowerCase()}`;
}

/** The Step that a title names: the first that is not left out, if there is one. */
export function headOf<Step extends Pick<StepRow, "status">>(steps: readonly Step[]): Step | undefined {
  return steps.find(({ status }) => status !== "excluded") ?? steps[0];
}

/** A Plan's name, made of facts alone: the agent's own words never head a page. */
export function titleOf(viewer: Viewer, run: Run, all: readonly StepGroup[], first: FirstStep | undefined): string {
  if (!first) return "No Steps";
  const included = all.filter(({ status }) => status !== "excluded");
  const groups = included.length > 0 ? included : all;
  const count = groups.reduce((sum, group) => sum + (group._count ?? 1), 0);
  const phrase = phraseOf(resourceOfStep(run, first));
  const isUniform = groups.every((group) => group.operation === first.operation);
  if (count > 1 && isUniform) return `${phrase}, ${count.toLocaleString("en")} records`;

  const letters = [...(labelOf(viewer, run, first) ?? "")];
  const label = letters.slice(0, LONGEST_LABEL).join("") + (letters.length > LONGEST_LABEL ? "…" : "");
  const named = label ? `${phrase} “${label}”` : phrase;
  if (count === 1) return named;
  return `${named} and ${(count - 1).toLocaleString("en")} more ${count === 2 ? "Step" : "Steps"}`;
}
