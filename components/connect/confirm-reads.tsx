import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/field";
import { type PostRead, routesOf } from "@/lib/importer/post-reads";

type Props = {
  reads: readonly PostRead[];
  confirmed: ReadonlySet<string>;
  onChange: (confirmed: ReadonlySet<string>) => void;
};

export function ConfirmReads({ reads, confirmed, onChange }: Props): ReactNode {
  if (reads.length === 0) return null;
  const isConfirmed = ({ route }: PostRead): boolean => confirmed.has(route);
  const hasAll = reads.every(isConfirmed);
  const toggle = (read: PostRead): void =>
    onChange(routesOf(reads.filter((each) => (each === read) !== isConfirmed(each))));
  return (
    <Card>
      <CardHeader
        title="Which of these only read?"
        description="They are POSTs that look like searches. One that you confirm runs without review. Any other is left out, or waits for approval as a write does."
        actions={
          <Button size="sm" onClick={() => onChange(routesOf(hasAll ? [] : reads))}>
            {hasAll ? "Confirm none" : "Confirm all"}
          </Button>
        }
      />
      <ul aria-label="Reads by POST" className="max-h-80 divide-y overflow-y-auto">
        {reads.map((read) => (
          <li key={read.route} className="wrap-anywhere px-4 py-1.5">
            <Checkbox
              label={<span className="font-mono text-xs">POST {read.route}</span>}
              checked={isConfirmed(read)}
              onChange={() => toggle(read)}
            />
            <p className="pl-6 text-muted text-xs">Called by {read.operations.join(", ")}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
