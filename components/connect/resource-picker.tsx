import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Select } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/search-input";
import type { Contract } from "@/lib/contract/schema/contract";
import { type Choice, choicesOf } from "@/lib/importer/outline";
import { withAncestors } from "@/lib/importer/select";

/** What the agent may do with each chosen Resource. */
export type Picked = ReadonlyMap<string, "read" | "write">;

/** A short list starts with everything chosen. */
const FEW = 12;

function withAll(picked: Picked, choices: readonly Choice[]): Picked {
  return new Map([...choices.map(({ key, canWrite }) => [key, canWrite ? "write" : "read"] as const), ...picked]);
}

/** A person has already chosen among an MCP server's tools. */
export function firstPicked(contract: Contract): Picked {
  const choices = choicesOf(contract);
  return withAll(new Map(), choices.length <= FEW || contract.protocol === "mcp" ? choices : []);
}

type Props = {
  contract: Contract;
  picked: Picked;
  onChange: (picked: Picked) => void;
  /** Whether the choice also grants an agent access. */
  grants?: boolean;
};

export function ResourcePicker({ contract, picked, onChange, grants }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const choices = useMemo(
    () => choicesOf(contract).sort((a, b) => b.operations.length - a.operations.length),
    [contract],
  );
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
          const { key, title, path, operations, actions, canWrite } = choice;
          const abilities = [...operations, ...(actions > 0 ? [plural(actions, "action")] : [])];
          return (
            <li key={key} className="flex min-h-13 items-center gap-3 px-4 py-1.5">
              <div className="min-w-0 flex-1">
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
              {grants && included.has(key) && canWrite && (
                <Select
                  aria-label={`Access to ${title}`}
                  className="shrink-0"
                  value={picked.get(key) ?? "read"}
                  onChange={({ target }) => onChange(new Map([...picked, [key, target.value as "read" | "write"]]))}
                >
                  <option value="read">Read</option>
                  <option value="write">Read and write</option>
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
