import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Select } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/search-input";
import type { Contract } from "@/lib/contract/schema/contract";
import { choicesOf } from "@/lib/importer/outline";
import { withAncestors } from "@/lib/importer/select";
import { ACCESS, type Access, accessTo, type Picked, withAll } from "./access";

type Props = {
  contract: Contract;
  picked: Picked;
  onChange: (picked: Picked) => void;
  /** Whether the choice also grants an agent access. */
  grants?: boolean;
  withheld?: readonly string[] | undefined;
};

export function ResourcePicker({ contract, picked, onChange, grants, withheld }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const choices = useMemo(() => choicesOf(contract).sort((a, b) => b.weight - a.weight), [contract]);
  const words = search.toLowerCase().split(/\s+/);
  const shown = choices.filter(({ key, title, path }) =>
    words.every((word) => `${key} ${title} ${path}`.toLowerCase().includes(word)),
  );
  const included = withAncestors(contract, picked.keys());
  const parents = new Set(choices.flatMap(({ key, parent }) => (included.has(key) ? [parent] : [])));
  const without = (keys: readonly string[]): Picked => new Map([...picked].filter(([key]) => !keys.includes(key)));
  const hasAll = shown.every(({ key }) => included.has(key));

  return (
    <Card>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <SearchInput label="Search Resources" value={search} onChange={setSearch} className="flex-1 basis-48" />
        <span role="status" className="text-muted">
          {included.size} of {choices.length} chosen
        </span>
        <Button
          size="sm"
          onClick={() => onChange(hasAll ? without(shown.map(({ key }) => key)) : withAll(picked, shown))}
        >
          {hasAll ? "Clear" : "Choose all"}
        </Button>
      </div>
      <ul aria-label="Resources" className="max-h-[26rem] divide-y overflow-y-auto">
        {shown.map((choice) => {
          const { key, title, path, operations, actions } = choice;
          const levels = accessTo(choice, withheld);
          const abilities = [...operations, ...(actions > 0 ? [plural(actions, "action")] : [])];
          return (
            <li key={key} className="flex min-h-13 flex-wrap items-center gap-x-3 gap-y-1 px-4 py-1.5">
              <div className="min-w-0 flex-1 basis-48">
                <Checkbox
                  label={<span className="wrap-anywhere font-medium">{title}</span>}
                  checked={included.has(key)}
                  disabled={parents.has(key)}
                  onChange={({ target }) => onChange(target.checked ? withAll(picked, [choice]) : without([key]))}
                />
                <p className="wrap-anywhere pl-6 text-muted text-xs">
                  {path && <span className="mr-1 font-mono">{path}</span>} {abilities.join(", ")}
                  {parents.has(key) && ". Needed to reach what is nested in it."}
                </p>
              </div>
              {grants && included.has(key) && levels.length > 1 && (
                <Select
                  aria-label={`Access to ${title}`}
                  className="ml-6 w-48 shrink-0"
                  value={picked.get(key) ?? "read"}
                  onChange={({ target }) => onChange(new Map([...picked, [key, target.value as Access]]))}
                >
                  {levels.map((level) => (
                    <option key={level} value={level}>
                      {level === "delete" && !choice.canWrite ? "Read and delete" : ACCESS[level]}
                    </option>
                  ))}
                </Select>
              )}
            </li>
          );
        })}
        {shown.length === 0 && (
          <li className="px-4 py-8 text-center text-muted">No Resource matches. Try another word.</li>
        )}
      </ul>
    </Card>
  );
}
