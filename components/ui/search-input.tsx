"use client";

import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { cn } from "./cn";
import { Input } from "./field";
import { useKeys } from "./use-keys";

type Props = { label: string; value: string; onChange: (value: string) => void; className?: string };

/** Reports its text once typing pauses. "/" moves to it, and Enter or Escape leaves it. */
export function SearchInput({ label, value, onChange, className }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  useKeys({ "/": () => input.current?.focus() });

  const report = useEffectEvent(onChange);
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => report(draft), 200);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div className={cn("relative min-w-0", className)}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
        }}
        onBlur={() => {
          if (draft !== null) onChange(draft);
          setDraft(null);
        }}
      />
    </div>
  );
}
