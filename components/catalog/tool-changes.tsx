import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolChange } from "@/lib/catalog/server-tools/show-pins";
import { Differences } from "./differences";
import { Code } from "./marks";

const KINDS = { added: "New", changed: "Changed", removed: "Gone" } as const;
const FEW = 3;

type Props = { changes: readonly ToolChange[]; controlFor?: (change: ToolChange) => ReactNode };

/** How a server's tools differ from the pins. */
export function ToolChanges({ changes, controlFor }: Props): ReactNode {
  return (
    <ul aria-label="Changed tools" className="divide-y">
      {changes.map((change) => (
        <li key={change.name}>
          <div className="flex min-h-11 flex-wrap items-center gap-2 px-4 py-1.5">
            <Code className="font-semibold">
              <VisibleText text={change.name} />
            </Code>
            <Badge>{KINDS[change.kind]}</Badge>
            {change.paused && <Badge tone="warning">Paused</Badge>}
            <span className="ml-auto">{controlFor?.(change)}</span>
          </div>
          {change.differences.length > 0 && (
            <details open={change.paused || changes.length <= FEW}>
              <summary className="mx-4 mb-1.5 w-fit text-accent text-xs leading-6">
                {change.kind === "added" ? "Its definition" : "What changed"}
              </summary>
              <Differences differences={change.differences} totals={false} />
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}
