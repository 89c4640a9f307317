import { type ReactNode, useState } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { TagsInput } from "@/components/forms/tags-input";
import type { Drafting } from "@/components/forms/use-draft";
import { patternSuggestions, useAppOutlines, useConnectionMatches } from "@/components/forms/use-suggestions";
import { Field, Select } from "@/components/ui/field";
import { matches } from "@/lib/access/pattern";
import type { Statement } from "@/lib/access/policy";

export function StatementFields({ row, faultAt }: { row: Drafting<Statement>; faultAt: FaultAt }): ReactNode {
  const { draft, change, bind } = row;
  const [typed, setTyped] = useState("");
  const connections = useConnectionMatches(typed).map(({ name }) => ({ value: name }));
  const operations = useAppOutlines()?.flatMap((app) => app.operations);
  // A misspelt deny would deny nothing, and nobody would notice.
  const idle = draft.operations.filter((pattern) => operations?.every((name) => !matches(pattern, name)));
  const hint = idle.length > 0 && (
    <span className="text-warning">No operation of any App matches {idle.join(", ")}.</span>
  );
  return (
    <>
      <Field label="Effect">
        <Select {...bind("effect")}>
          <option value="allow">Allow</option>
          <option value="deny">Deny</option>
        </Select>
      </Field>
      <Field label="Operations" className="col-span-full" hint={hint} error={faultAt("operations")}>
        <TagsInput
          placeholder="note.list, note.* or *"
          values={draft.operations}
          suggestions={patternSuggestions(operations ?? [])}
          onChange={(values) => change({ operations: values })}
        />
      </Field>
      <Field label="On Connections" className="col-span-full" error={faultAt("connections")}>
        <TagsInput
          placeholder="A name, notes-* or *"
          values={draft.connections}
          suggestions={[{ value: "*" }, ...connections]}
          onType={setTyped}
          onChange={(values) => change({ connections: values })}
        />
      </Field>
    </>
  );
}
