"use client";

import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SuggestInput, type Suggestion } from "./suggest-input";

type Props = {
  values: readonly string[];
  onChange: (values: string[]) => void;
  suggestions?: readonly Suggestion[];
  placeholder?: string;
  /** For suggestions that are searched for on the server. */
  onType?: (text: string) => void;
};

/** A list of names or patterns, inside a Field. Enter, a comma or leaving it adds what was typed. */
export function TagsInput({ values, onChange, suggestions = [], placeholder, onType }: Props): ReactNode {
  const [typed, setTyped] = useState("");

  function type(text: string): void {
    setTyped(text);
    onType?.(text);
  }

  function add(text: string): void {
    onChange([...new Set([...values, ...text.split(/[\s,]+/).filter(Boolean)])]);
    type("");
  }

  // The list lies beside the input, not above it, so that adding on blur seldom moves what is being clicked.
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {values.map((value) => (
        <span key={value} className="inline-flex min-h-8 max-w-full items-center rounded-md bg-hover pl-2">
          <span className="wrap-anywhere font-mono text-xs">{value}</span>
          <button
            type="button"
            aria-label={`Remove ${value}`}
            className="grid size-7 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
            onClick={() => onChange(values.filter((each) => each !== value))}
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      <SuggestInput
        className="w-auto flex-1 basis-28"
        placeholder={placeholder}
        suggestions={suggestions.filter(({ value }) => !values.includes(value))}
        value={typed}
        onChange={({ target, nativeEvent }) => {
          const isPicked = !(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText";
          (isPicked || target.value.includes(",") ? add : type)(target.value);
        }}
        onBlur={() => typed && add(typed)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !typed) return;
          event.preventDefault();
          add(typed);
        }}
      />
    </div>
  );
}
