import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { keysOf } from "@/components/ui/keys-of";
import { SearchInput } from "@/components/ui/search-input";
import { VisibleText, visible } from "@/components/ui/visible-text";
import type { Tool } from "@/lib/contract/schema/mcp";
import { hintedReads } from "@/lib/importer/mcp/read-only";
import { TREATMENTS, type Treatment, type Treatments } from "./tool-choices";

const FEW = 8;
const HINT_WORDS = {
  readOnlyHint: "Says it only reads",
  destructiveHint: "Says it is destructive",
  idempotentHint: "Says it is idempotent",
  openWorldHint: "Says it reaches other systems",
} as const;

type SelectProps = { tool: string; value: Treatment; choices?: Treatment[]; onChange: (value: Treatment) => void };

export function TreatmentSelect({ tool, value, choices = keysOf(TREATMENTS), onChange }: SelectProps): ReactNode {
  return (
    <Select
      aria-label={`Treatment of ${visible(tool)}`}
      className="shrink-0"
      value={value}
      onChange={({ target }) => onChange(target.value as Treatment)}
    >
      {choices.map((each) => (
        <option key={each} value={each}>
          {TREATMENTS[each]}
        </option>
      ))}
    </Select>
  );
}

function ToolSummary({ tool: { name, description, hints } }: { tool: Tool }): ReactNode {
  return (
    <div className="wrap-anywhere min-w-0 flex-1 basis-56">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="font-medium font-mono text-xs">
          <VisibleText text={name} />
        </span>
        {keysOf(HINT_WORDS).map((hint) => hints?.[hint] && <Badge key={hint}>{HINT_WORDS[hint]}</Badge>)}
      </p>
      {/* Agents will read all of it, so the person must be able to. */}
      {description && (
        <details className="group text-muted text-xs">
          <summary className="line-clamp-2 cursor-pointer group-open:line-clamp-none">
            <VisibleText text={description} />
          </summary>
        </details>
      )}
    </div>
  );
}

type Props = { tools: readonly Tool[]; treatments: Treatments; onChange: (treatments: Treatments) => void };

export function ToolList({ tools, treatments, onChange }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const shown = tools.filter(({ name, description = "" }) =>
    words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
  );
  const unconfirmed = hintedReads(tools).filter((name) => !treatments.has(name));
  const confirm = (): void => onChange(new Map([...treatments, ...unconfirmed.map((name) => [name, "read"] as const)]));
  return (
    <Card>
      <CardHeader
        title="Which of these only read?"
        description="A tool that only reads runs without review. What a server says of its tools can be wrong, so you decide."
        actions={
          unconfirmed.length > 0 && (
            <Button size="sm" onClick={confirm}>
              {unconfirmed.length === 1
                ? "Confirm the one that says so"
                : `Confirm the ${unconfirmed.length} that say so`}
            </Button>
          )
        }
      />
      {tools.length > FEW && (
        <div className="border-b px-4 py-2">
          <SearchInput label="Search tools" value={search} onChange={setSearch} />
        </div>
      )}
      <ul aria-label="Tools" className="max-h-[26rem] divide-y overflow-y-auto">
        {shown.map((tool) => (
          <li key={tool.name} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2">
            <ToolSummary tool={tool} />
            <TreatmentSelect
              tool={tool.name}
              value={treatments.get(tool.name) ?? "review"}
              onChange={(treatment) => onChange(new Map([...treatments, [tool.name, treatment]]))}
            />
          </li>
        ))}
        {shown.length === 0 && <li className="px-4 py-8 text-center text-muted">No tool matches. Try another word.</li>}
      </ul>
    </Card>
  );
}
