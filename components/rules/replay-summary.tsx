import type { ReactNode } from "react";
import { formatNumber, formatTime, plural } from "@/components/ui/format";
import type { Replay } from "@/lib/plans/rules/replay-schemas";

function totalOf(counts: Replay["outcomes"]["approve"]): string {
  return formatNumber(Object.values(counts).reduce((sum, count) => sum + count, 0));
}

function Against({ words }: { words: Record<string, number | undefined> }): ReactNode {
  const parts = Object.entries(words).flatMap(([verb, count]) => (count ? `${verb} ${formatNumber(count)}` : []));
  return parts.length > 0 && <span className="text-warning">, of which people {parts.join(" and ")}</span>;
}

/** "Would have approved 212, of which people rejected 2." */
export function ReplaySummary({ replay: { plans, older_than, outcomes } }: { replay: Replay }): ReactNode {
  if (plans === 0)
    return (
      <p className="text-muted">
        There is no decided Plan with values that you may read, so there is nothing to replay.
      </p>
    );
  const { approve, review, reject } = outcomes;
  return (
    <>
      <p className="text-muted">
        Of {plural(plans, "past Plan")} that you may read{older_than && `, back to ${formatTime(older_than)}`}, these
        rules
      </p>
      <ul className="font-medium">
        <li>
          would have approved {totalOf(approve)}
          <Against words={{ rejected: approve.rejected, revised: approve.changed }} />
        </li>
        <li>
          would have rejected {totalOf(reject)}
          <Against words={{ approved: (reject.approved ?? 0) + (reject.changed ?? 0) }} />
        </li>
        <li>would have left {totalOf(review)} to people</li>
      </ul>
    </>
  );
}
