import type { ReactNode } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy-button";
import { VisibleText } from "./visible-text";

type Props = { code: string; copyLabel?: string; className?: string };

export function CodeBlock({ code, copyLabel, className }: Props): ReactNode {
  return (
    <div className={cn("relative min-w-0 rounded-md border bg-subtle", className)}>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        className="wrap-anywhere max-h-96 overflow-y-auto whitespace-pre-wrap rounded-md p-2.5 pr-10 font-mono text-xs leading-5"
      >
        <VisibleText text={code} />
      </pre>
      <CopyButton text={code} label={copyLabel} className="absolute top-1.5 right-1.5" />
    </div>
  );
}
