import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Items, isAboutItems } from "@/components/diff/items-diff";
import { Mismatches } from "@/components/diff/mismatches";
import { Aside, Value } from "@/components/diff/value";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { humanize } from "@/components/ui/format";
import { Skeleton } from "@/components/ui/skeleton";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import type { Change } from "@/lib/contract/catalog";
import { counterparts, itemsOf } from "@/lib/contract/records/merged-list";
import type { AttentionStep } from "@/lib/plans/views/attention";
import type { NamesByField } from "@/lib/plans/views/schemas";
import { mergeNames, tellApart } from "@/lib/plans/words/names";
import { type Json, own } from "@/lib/platform/json";
import { paramsOf } from "./concerns";

/** What the Step writes, what else its input sends, and what drifted. */
function linesOf({ changes, input, drift = [] }: AttentionStep): Change[] {
  const sent = Object.entries(input ?? {}).map(([field, after]) => ({ field, after }));
  const all = [...changes, ...sent, ...drift.map(({ field, before }) => ({ field, before }))];
  return all.filter((line, at) => all.findIndex(({ field }) => field === line.field) === at);
}

type HeldProps = { line: Change; names: NamesByField };

/** Of a merged list, only the items that the Step writes. */
function Held({ line, names, value }: HeldProps & { value: Json }): ReactNode {
  if (!isAboutItems(line)) return <Value value={value} names={own(names, line.field)} />;
  return (
    <Items list={line} items={value === line.after ? itemsOf(value) : counterparts(line, value, line.after ?? [])} />
  );
}

function Cell({ value, pending, ...held }: HeldProps & { value: Json | undefined; pending?: boolean }): ReactNode {
  const shown = value === undefined ? <Aside>–</Aside> : <Held {...held} value={value} />;
  return (
    <Td className="wrap-anywhere whitespace-pre-wrap sm:min-w-24">{pending ? <Skeleton className="w-20" /> : shown}</Td>
  );
}

/** The approved values beside the record as it is now. */
export function Comparison({ step }: { step: AttentionStep }): ReactNode {
  const now = useApi(useTenant().api("GET /plans/{id}/steps/{index}/record", paramsOf(step)), { staleTime: 0 });
  const record = now.data?.record;
  const whyNot = now.data?.why_not ?? now.error?.message;
  const nameOf = (field: string): ReactNode => <VisibleText text={own(step.labels, field) ?? humanize(field)} />;
  const [names = {}] = tellApart([mergeNames(step.names.fields, now.data?.names)]);
  const lines = linesOf(step);
  return (
    <section className="flex flex-col gap-2">
      {lines.length > 0 && (
        <Card className="max-sm:[&_:is(td,th)]:whitespace-normal max-sm:[&_:is(td,th)]:px-2 max-sm:[&_table]:table-fixed">
          <Table label="What was approved, and the record now">
            <thead>
              <Tr>
                <Th>Field</Th>
                <Th>At the proposal</Th>
                <Th>Approved</Th>
                <Th>In the App now</Th>
              </Tr>
            </thead>
            <tbody>
              {lines.map((line) => (
                <Tr key={line.field}>
                  <Td className="wrap-anywhere text-muted">{nameOf(line.field)}</Td>
                  <Cell line={line} names={names} value={step.kind === "create" ? undefined : line.before} />
                  <Cell line={line} names={names} value={line.after} />
                  <Cell
                    line={line}
                    names={names}
                    value={record ? own(record, line.field) : undefined}
                    pending={now.isPending}
                  />
                </Tr>
              ))}
            </tbody>
          </Table>
        </Card>
      )}
      <Mismatches mismatches={step.mismatches.filter((line) => line.outside_diff)} labels={step.labels} names={names} />
      {whyNot && <p className="wrap-anywhere text-muted">{whyNot}</p>}
      {record && (
        <details>
          <summary className="w-fit text-muted">The whole record now</summary>
          <Facts className="mt-2">
            {Object.entries(record).map(([field, value]) => (
              <Fact key={field} name={nameOf(field)}>
                <Value value={value} names={own(names, field)} />
              </Fact>
            ))}
          </Facts>
        </details>
      )}
    </section>
  );
}
