import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { Disclosure } from "./disclosure";
import type { Group } from "./groups";
import type { Reviewing } from "./use-reviewing";

type Props = { group: Group; reviewing: Reviewing; open: boolean; onToggle: () => void; onExclude?: () => void };

/** Heads the Steps that depart from their batch. */
export function OddRow({ group: { steps }, reviewing, open, onToggle, onExclude }: Props): ReactNode {
  const title = plural(steps.length, "odd Step");
  const them = steps.length === 1 ? "it" : "them";
  return (
    <div className="flex items-center gap-2 bg-warning-soft py-2 pr-2 pl-4">
      <TriangleAlert className="size-4 shrink-0 text-warning" />
      <h2 className="flex-1 font-semibold">{title}</h2>
      {onExclude && (
        <Button size="sm" onClick={onExclude}>
          {steps.every(({ index }) => reviewing.leftOut.has(index)) ? `Take ${them} in` : `Leave ${them} out`}
        </Button>
      )}
      <Disclosure label={title} open={open} onToggle={onToggle} />
    </div>
  );
}
