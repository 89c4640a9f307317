import { type ChangeEvent, useState } from "react";

type TextKey<Draft> = { [Key in keyof Draft]: Draft[Key] extends string ? Key : never }[keyof Draft];
type TextProps = { value: string; onChange: (event: ChangeEvent<{ value: string }>) => void };

export type Drafting<Draft> = {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  /** The props that tie an Input, Textarea or Select to one key. */
  bind: (key: TextKey<Draft>) => TextProps;
};

export function drafting<Draft extends object>(draft: Draft, onChange: (draft: Draft) => void): Drafting<Draft> {
  const change = (changes: Partial<Draft>): void => onChange({ ...draft, ...changes });
  return {
    draft,
    change,
    bind: (key) => ({
      value: String(draft[key] ?? ""),
      onChange: (event) => onChange({ ...draft, [key]: event.target.value }),
    }),
  };
}

/** What has been typed into a form. */
export function useDraft<Draft extends object>(initial: Draft): Drafting<Draft> {
  return drafting(...useState(initial));
}
