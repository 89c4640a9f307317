"use client";

import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "@/components/ui/field";

export type Suggestion = { value: string; label?: string };

const MOST_SHOWN = 50;

type Props = ComponentProps<"input"> & { value: string; suggestions: readonly Suggestion[] };

/** An Input that offers values, and takes any other too. */
export function SuggestInput({ suggestions, ...props }: Props): ReactNode {
  const id = useId();
  const typed = props.value.toLowerCase();
  const fitting = suggestions.filter(({ value, label = "" }) => `${value} ${label}`.toLowerCase().includes(typed));
  return (
    <>
      <Input list={id} autoComplete="off" autoCapitalize="none" spellCheck={false} {...props} />
      <datalist id={id}>
        {fitting.slice(0, MOST_SHOWN).map((suggestion) => (
          <option key={suggestion.value} {...suggestion} />
        ))}
      </datalist>
    </>
  );
}
