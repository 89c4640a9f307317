import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { humanize, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Line } from "@/lib/plans/words/step-words";
import { own } from "@/lib/platform/json";
import { ItemsDiff, isAboutItems } from "./items-diff";
import { Aside, type Names } from "./value";
import { ValueDiff } from "./value-diff";

const BRIEF_FIELDS = 4;

type Props = {
  changes: readonly Line[];
  labels?: Readonly<Record<string, string>>;
  /** By field. */
  names?: Readonly<Record<string, Names>>;
  /** For a row of a table: long values and long lists of fields are cut, and say so. */
  brief?: boolean;
};

/** What one line does to its field. */
export function LineDiff({ line, names, brief }: { line: Line; names?: Names; brief?: boolean }): ReactNode {
  return (
    <>
      {isAboutItems(line) ? (
        <ItemsDiff line={line} brief={brief} />
      ) : (
        <ValueDiff before={line.before} after={line.after} names={names} brief={brief} />
      )}
      {(line.appended || line.note) && <Aside> {line.appended ? "added" : line.note}</Aside>}
    </>
  );
}

export function ChangeList({ changes, labels = {}, names = {}, brief }: Props): ReactNode {
  const shown = brief ? changes.slice(0, BRIEF_FIELDS) : changes;
  if (shown.length === 0) return null;
  return (
    <div className="min-w-0">
      <dl
        className={cn(
          "grid gap-x-3",
          brief
            ? "grid-cols-[fit-content(7rem)_minmax(0,1fr)] gap-y-1"
            : "sm:grid-cols-[8rem_minmax(0,1fr)] sm:gap-y-2",
        )}
      >
        {shown.map((line) => (
          <div key={line.field} className="contents">
            <dt className="wrap-anywhere text-muted">
              <VisibleText text={own(labels, line.field) ?? humanize(line.field)} />
            </dt>
            <dd className={cn("wrap-anywhere whitespace-pre-wrap", !brief && "max-sm:mb-2")}>
              <LineDiff line={line} names={own(names, line.field)} brief={brief} />
            </dd>
          </div>
        ))}
      </dl>
      {changes.length > shown.length && <Aside>and {plural(changes.length - shown.length, "more field")}</Aside>}
    </div>
  );
}
