import type { ReactNode } from "react";
import { Added, Arrow, Removed } from "@/components/diff/marks";
import { visible } from "@/components/ui/visible-text";
import { Muted } from "./cells";

type Lines = Readonly<Record<string, string>>;

/** The labelled lines that differ between two revisions. */
export function LineChanges({ before, after }: { before: Lines; after: Lines }): ReactNode {
  const changed = Object.keys({ ...after, ...before }).filter((label) => before[label] !== after[label]);
  if (changed.length === 0) return <Muted>No change to the settings shown here</Muted>;
  return changed.map((label) => (
    <p key={label} className="wrap-anywhere py-0.5">
      <span className="mr-2 text-muted">{visible(label)}</span>
      {label in before && <Removed className="line-through">{visible(before[label] ?? "")}</Removed>}
      {label in before && label in after && <Arrow />}
      {label in after && <Added>{visible(after[label] ?? "")}</Added>}
    </p>
  ));
}
