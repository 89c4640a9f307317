import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";
import { humanize } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/search-input";
import type { QueuedPlan } from "@/lib/plans/views/schemas";
import { type Filters, OUTCOMES } from "./views";

type Props = {
  filters: Filters;
  plans: readonly QueuedPlan[];
  withOutcome: boolean;
  onChange: (changes: Partial<Filters>) => void;
};

export function QueueFilters({ filters, plans, withOutcome, onChange }: Props): ReactNode {
  function choice(name: keyof Filters, values: readonly (string | null)[]): ReactNode {
    const options = [...new Set([filters[name], ...values])].flatMap((value) => value || []).sort();
    if (options.length === 0) return null;
    return (
      <Select
        key={name}
        aria-label={humanize(name)}
        className="max-sm:flex-1 sm:max-w-52"
        value={filters[name]}
        onChange={(event) => onChange({ [name]: event.target.value })}
      >
        <option value="">Any {name}</option>
        {options.map((value) => (
          <option key={value}>{value}</option>
        ))}
      </Select>
    );
  }

  return (
    <div className="flex flex-wrap gap-2">
      <SearchInput
        label="Search Plans"
        className="w-full sm:w-72"
        value={filters.search}
        onChange={(search) => onChange({ search })}
      />
      {/* Taken from the Plans in sight, because a reviewer may not list agents or members. */}
      {(["agent", "principal", "customer"] as const).map((name) =>
        choice(
          name,
          plans.map((plan) => plan[name]),
        ),
      )}
      {withOutcome && choice("outcome", Object.keys(OUTCOMES))}
    </div>
  );
}
