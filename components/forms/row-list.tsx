import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { type Drafting, drafting } from "./use-draft";

type Props<Row> = {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** What one row is called: "header". */
  noun: string;
  /** For rows of several labelled fields. */
  boxed?: boolean;
  rows: readonly Row[];
  blank: Row;
  onChange: (rows: Row[]) => void;
  children: (row: Drafting<Row>, index: number) => ReactNode;
};

/** A part of a form to which rows are added, and from which they are removed. */
export function RowList<Row extends object>(props: Props<Row>): ReactNode {
  const { label, hint, error, noun, boxed, rows, blank, onChange, children } = props;
  return (
    <fieldset aria-invalid={error ? true : undefined} className="flex min-w-0 flex-col items-start gap-2">
      <legend className="font-medium">{label}</legend>
      {hint && <p className="text-muted text-xs">{hint}</p>}
      {rows.map((row, at) => (
        <fieldset
          // biome-ignore lint/suspicious/noArrayIndexKey: a row that is being typed has no identity but its place
          key={at}
          aria-label={`${noun} ${at + 1}`}
          className={cn("flex w-full min-w-0 items-start gap-1", boxed && "rounded-lg border bg-subtle p-3 pr-1.5")}
        >
          <div className={cn("min-w-0 flex-1", boxed ? "grid gap-3 sm:grid-cols-2" : "flex gap-2")}>
            {children(
              drafting(row, (changed) => onChange(rows.with(at, changed))),
              at,
            )}
          </div>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${noun} ${at + 1}`}
            onClick={() => onChange(rows.toSpliced(at, 1))}
          >
            <X />
          </Button>
        </fieldset>
      ))}
      {error && <p className="text-danger text-xs">{error}</p>}
      <Button size="sm" onClick={() => onChange([...rows, blank])}>
        <Plus />
        Add {noun}
      </Button>
    </fieldset>
  );
}

/** A browser's own check that keeps a row from silently replacing an earlier one of the same name. */
export function refuseRepeat(rows: readonly { name: string }[], at: number): (input: HTMLInputElement | null) => void {
  const name = rows[at]?.name.trim();
  const isRepeat = Boolean(name) && rows.findIndex((row) => row.name.trim() === name) < at;
  return (input) => input?.setCustomValidity(isRepeat ? "An earlier row has this name." : "");
}
