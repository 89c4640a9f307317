import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { ChangeList } from "@/components/diff/change-list";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { humanize, plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import type { Amendment, Review } from "@/lib/plans/views/schemas";
import { own } from "@/lib/platform/json";

const KINDS: Record<Amendment["kind"], [string, Tone]> = {
  changed: ["Changed", "accent"],
  added: ["Added", "success"],
  put_back: ["Was left out by a reviewer", "warning"],
  dropped: ["Dropped", "neutral"],
};
const RECORDS_NAMED = 3;
const ROWS_AT_FIRST = 5;

/** A link to a replaced Plan leads on. A page that is open stays, so that no other Plan slides under a reviewer's hand. */
export function ReplacedNotice({ plan }: { plan: Review }): ReactNode {
  const { base } = useTenant();
  const router = useRouter();
  const [{ view }] = useUrlFilters({ view: "" });
  const next = plan.may_see_replacement ? `${base}/plans/${plan.replaced_by}` : null;
  const [leadsTo] = useState(view === "replaced" ? null : next);
  useEffect(() => {
    if (leadsTo) router.replace(leadsTo);
  }, [leadsTo, router]);
  if (!plan.replaced_by) return null;
  return (
    <Notice
      tone="accent"
      title={next ? "The agent replaced this Plan" : "The agent replaced this Plan with one that you may not see"}
      action={
        next && (
          <ButtonLink size="sm" href={next}>
            Open the new Plan
          </ButtonLink>
        )
      }
    />
  );
}

/** The same amendment to many records is one row. */
function rowsOf(amendments: readonly Amendment[]): Amendment[][] {
  const rows = new Map<string, Amendment[]>();
  for (const each of amendments) {
    const key = JSON.stringify([each.kind, each.resource, each.operation, each.changes, each.was_edited]);
    rows.set(key, [...(rows.get(key) ?? []), each]);
  }
  return [...rows.values()];
}

function Row({ plan, alike }: { plan: Review; alike: Amendment[] }): ReactNode {
  const [first] = alike;
  if (!first) return null;
  const { kind, resource, operation, changes, names, was_edited } = first;
  const records = alike
    .slice(0, RECORDS_NAMED)
    .map(({ target_label, id }) => target_label ?? (id === null ? "a new record" : `#${id}`));
  const more = alike.length > RECORDS_NAMED ? ` and ${alike.length - RECORDS_NAMED} more` : "";
  const lines = changes.map((line) => ({
    ...line,
    note: line.before === undefined ? "newly set" : line.after === undefined ? "no longer set" : undefined,
  }));
  return (
    <li className="flex flex-col gap-2 px-4 py-2.5">
      <p className="wrap-anywhere">
        <Badge tone={KINDS[kind][1]}>{KINDS[kind][0]}</Badge>{" "}
        {was_edited && <Badge tone="warning">Was edited by a reviewer</Badge>}{" "}
        <span className="font-medium">{humanize(operation.split(".").reverse().join(" "))}:</span>{" "}
        {visible(records.join(", ") + more)}
      </p>
      <ChangeList changes={lines} labels={own(plan.operations, `${resource} ${operation}`)?.labels} names={names} />
    </li>
  );
}

/** How a Plan differs from the one that it replaces. */
export function Amendments({ plan }: { plan: Review }): ReactNode {
  const { base } = useTenant();
  const [isWhole, setWhole] = useState(false);
  if (!plan.replaces) return null;
  const { plan_id, on_error, amendments, erased } = plan.replaces;
  const rows = rowsOf(amendments ?? []);
  const remarks = [
    "No vote was carried over.",
    amendments === null &&
      `${erased ? "Values have been erased" : "You may not see all values of both"}, so the two are not compared.`,
    amendments?.length === 0 && "It proposes the same writes.",
    rows.some(([first]) => first?.changes.length) && "Old values here are what that Plan proposed.",
    on_error !== plan.on_error &&
      (plan.on_error === "stop" ? "A failed Step now stops the rest." : "A failed Step no longer stops the rest."),
  ];
  return (
    <Card role="region" aria-label="What changed" className="divide-y">
      <p className="bg-subtle px-4 py-2.5">
        <span className="font-medium">
          This replaces{" "}
          <Link href={`${base}/plans/${plan_id}?view=replaced`} prefetch={false} className="link">
            an earlier Plan
          </Link>
          .
        </span>{" "}
        <span className="text-muted">{remarks.filter(Boolean).join(" ")}</span>
      </p>
      {rows.length > 0 && (
        <ul className="divide-y">
          {rows.slice(0, isWhole ? undefined : ROWS_AT_FIRST).map((alike) => (
            <Row key={`${alike[0]?.kind} ${alike[0]?.index}`} plan={plan} alike={alike} />
          ))}
        </ul>
      )}
      {!isWhole && rows.length > ROWS_AT_FIRST && (
        <div className="px-4 py-2">
          <Button size="sm" onClick={() => setWhole(true)}>
            Show {plural(rows.length - ROWS_AT_FIRST, "more difference")}
          </Button>
        </div>
      )}
    </Card>
  );
}
