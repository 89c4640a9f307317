import { type ReactNode, useState } from "react";
import { stringify } from "yaml";
import { ValueDiff } from "@/components/diff/value-diff";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { LoadMore } from "@/components/ui/load-more";
import { VisibleText } from "@/components/ui/visible-text";
import type { Difference } from "@/lib/contract/schema/compare-revisions";
import { isObject } from "@/lib/platform/json";
import { Code } from "./marks";

const AT_ONCE = 50;
const MOST_OPEN_LINES = 8;

const KINDS = { added: ["+", "success"], changed: ["~", "warning"], removed: ["−", "danger"] } as const;

function kindOf({ before, after }: Difference): keyof typeof KINDS {
  return before === undefined ? "added" : after === undefined ? "removed" : "changed";
}

/** A whole part that came or went reads best as it is written. */
function Change({ difference }: { difference: Difference }): ReactNode {
  const { before, after } = difference;
  const whole = before ?? after;
  const kind = kindOf(difference);
  if (kind === "changed" || ![whole].flat().some(isObject)) return <ValueDiff before={before} after={after} />;
  const text = stringify(whole).trimEnd();
  const lines = text.split("\n").length;
  const block = (
    <pre
      className={cn(
        "whitespace-pre-wrap rounded px-2 py-1 font-mono text-xs leading-5",
        kind === "added" ? "bg-success-soft" : "bg-danger-soft",
      )}
    >
      <VisibleText text={text} />
    </pre>
  );
  if (lines <= MOST_OPEN_LINES) return block;
  return (
    <details>
      <summary className="w-fit text-accent text-xs leading-6">{lines} lines</summary>
      {block}
    </details>
  );
}

type Props = { differences: readonly Difference[]; totals?: boolean };

/** How one revision of a Contract differs from another: the totals, then each change at its place. */
export function Differences({ differences, totals: hasTotals = true }: Props): ReactNode {
  const [shown, setShown] = useState(AT_ONCE);
  const totals = Object.keys(KINDS).flatMap((kind) => {
    const count = differences.filter((each) => kindOf(each) === kind).length;
    return count > 0 ? [`${count} ${kind}`] : [];
  });
  return (
    <div className="wrap-anywhere">
      {hasTotals && <p className="px-4 py-2 font-medium">{totals.join(", ") || "No differences."}</p>}
      <ul aria-label="Differences">
        {differences.slice(0, shown).map((difference) => {
          const kind = kindOf(difference);
          const [sign, tone] = KINDS[kind];
          return (
            <li key={JSON.stringify(difference.path)} className="flex gap-2.5 border-t px-4 py-2">
              <Badge tone={tone} role="img" aria-label={kind} className="w-5 justify-center">
                {sign}
              </Badge>
              <div className="min-w-0 flex-1">
                <Code className="mb-1 block text-muted leading-5">
                  <VisibleText text={difference.path.join(" › ")} />
                </Code>
                <Change difference={difference} />
              </div>
            </li>
          );
        })}
      </ul>
      <LoadMore
        pages={{ hasMore: shown < differences.length, loadingMore: false, loadMore: () => setShown(shown + AT_ONCE) }}
      />
    </div>
  );
}
