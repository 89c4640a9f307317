import type { ReactNode } from "react";
import { Kbd } from "./kbd";

/** A line of shortcuts, such as `{ "j k": "move" }`. Left out on phones. */
export function KeyHints({ hints }: { hints: Readonly<Record<string, string>> }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs max-md:hidden">
      {Object.entries(hints).map(([keys, meaning]) => (
        <span key={keys} className="inline-flex items-center gap-1">
          {keys.split(" ").map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}
          {meaning}
        </span>
      ))}
    </p>
  );
}
