import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { Review } from "@/lib/plans/views/schemas";

/** Steps of an earlier Plan, each with why a follow-up does not cover it. */
export function LeftOutList({ entries }: { entries: Review["left_out"] }): ReactNode {
  return (
    <ul className="flex max-h-64 flex-col gap-1 overflow-y-auto">
      {entries.map(({ index, target_label, reason }) => (
        <li key={`${index} ${reason}`} className="wrap-anywhere">
          <span className="font-medium">
            <VisibleText text={`Step ${index + 1}${target_label ? `, ${target_label}` : ""}: `} />
          </span>
          <VisibleText text={reason} />
        </li>
      ))}
    </ul>
  );
}

export function LeftOutNotice({ plan: { origin, left_out } }: { plan: Review }): ReactNode {
  if (left_out.length === 0) return null;
  return (
    <Notice tone="warning" title={`Not ${origin === "undo" ? "restored" : "proposed again"} from the earlier Plan`}>
      <LeftOutList entries={left_out} />
    </Notice>
  );
}
