import type { ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text";

/** An agent's reason. Nothing checks it, so it is set apart from the facts. */
export function Claim({ reason }: { reason: string }): ReactNode {
  return (
    <figure className="border-line-strong border-l-2 border-dashed pl-3">
      <figcaption className="text-muted text-xs">The agent's claim, unchecked</figcaption>
      <blockquote className="wrap-anywhere overflow-clip whitespace-pre-wrap">
        <VisibleText text={reason} />
      </blockquote>
    </figure>
  );
}
