import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";

type Props = { noun: string; value: string; choices: readonly string[]; onChange: (value: string) => void };

/** Narrows a list to one value. Absent while there is nothing to choose. */
export function FilterSelect({ noun, value, choices, onChange }: Props): ReactNode {
  const options = [...new Set([...choices, value])].filter(Boolean);
  if (options.length === 0) return null;
  return (
    <Select
      aria-label={`Filter by ${noun}`}
      className="max-sm:flex-1 sm:max-w-52"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">Any {noun}</option>
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </Select>
  );
}
