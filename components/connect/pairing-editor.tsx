import type { ReactNode } from "react";
import type { FaultAt } from "@/components/forms/faults";
import { RowList } from "@/components/forms/row-list";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field, Input, Select } from "@/components/ui/field";
import { visible } from "@/components/ui/visible-text";
import { STANDARD_OPERATIONS, type StandardOperation } from "@/lib/contract/catalog";
import type { Tool } from "@/lib/contract/schema/mcp";
import { isRead } from "@/lib/importer/mcp/pairing";
import { argumentsOf, placeOf, recordPlace, takesOneValue } from "@/lib/importer/mcp/tools";
import { singular } from "@/lib/importer/words";
import {
  awaitingReads,
  canServeAs,
  draftUses,
  type PairingDraft,
  suggested,
  type Treatments,
  type UseDraft,
} from "./tool-choices";

const ROLES: Record<StandardOperation, string> = {
  list: "List",
  detail: "Read one",
  create: "Create",
  update: "Update",
  delete: "Delete",
};

type Props = {
  tools: readonly Tool[];
  treatments: Treatments;
  pairings: readonly PairingDraft[];
  onChange: (pairings: PairingDraft[]) => void;
  faultAt: FaultAt;
};

type ArgumentProps = {
  kind: StandardOperation;
  noun: string;
  tool: Tool;
  use: UseDraft;
  onChange: (use: UseDraft) => void;
  faultAt: FaultAt;
};

function UseArguments({ kind, noun, tool, use, onChange, faultAt }: ArgumentProps): ReactNode {
  const holders = argumentsOf(tool, kind === "update" ? recordPlace(tool, noun) : []).filter(takesOneValue);
  return (
    <>
      <Field label={`${ROLES[kind]}: fixed arguments`} error={faultAt("fixed")} className="sm:col-start-1">
        <Input
          spellCheck={false}
          autoCapitalize="none"
          className="font-mono"
          placeholder='{"method": "get"}'
          value={use.fixed ?? ""}
          onChange={({ target }) => onChange({ ...use, fixed: target.value })}
        />
      </Field>
      {kind !== "list" && kind !== "create" && (
        <Field label={`${ROLES[kind]}: argument for the id`} error={faultAt("id")}>
          <Select value={use.id ?? ""} onChange={({ target }) => onChange({ ...use, id: target.value })}>
            <option value="">As the names suggest</option>
            {holders.map((each) => (
              <option key={placeOf(each)} value={placeOf(each)}>
                {visible(each.at.join("."))}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </>
  );
}

function Suggestions({ tools, treatments, pairings, onChange }: Omit<Props, "faultAt">): ReactNode {
  const paired = new Set(pairings.flatMap(draftUses).map(([, { tool }]) => tool));
  const unused = suggested(tools, treatments).filter(
    (each) => !draftUses(each).some(([, use]) => paired.has(use.tool)),
  );
  const waiting = awaitingReads(tools, treatments);
  if (unused.length + waiting.length === 0) return null;
  return (
    <ul aria-label="Suggestions" className="wrap-anywhere max-h-48 space-y-1.5 overflow-y-auto text-muted">
      {waiting.map(({ key, reads }) => (
        <li key={key}>
          For a Resource “{key}”, confirm that {visible(reads.join(" and "))} only{" "}
          {reads.length === 1 ? "reads" : "read"}.
        </li>
      ))}
      {unused.map((pairing) => (
        <li key={`add ${pairing.key}`}>
          <Button size="sm" onClick={() => onChange([...pairings, pairing])}>
            Add the suggested “{pairing.key}”
          </Button>
        </li>
      ))}
    </ul>
  );
}

export function PairingEditor({ faultAt, ...props }: Props): ReactNode {
  const { tools, treatments, pairings, onChange } = props;
  return (
    <Card>
      <CardHeader
        title="Which work on one kind of record?"
        description="Pair them as a Resource. Where one of them reads the record, a change is reviewed as a diff and checked against the record before it is sent. Any other tool is reviewed by its arguments."
      />
      <CardBody className="flex flex-col gap-4">
        <Suggestions {...props} />
        <RowList<PairingDraft>
          boxed
          label="Resources"
          noun="Resource"
          rows={pairings}
          blank={{ key: "" }}
          onChange={onChange}
        >
          {({ draft, change, bind }, at) => (
            <>
              <Field label="Key" error={faultAt(`${at}/key`)}>
                <Input required spellCheck={false} autoCapitalize="none" placeholder="customer" {...bind("key")} />
              </Field>
              {STANDARD_OPERATIONS.map((kind) => {
                const able = tools.filter(({ name }) => canServeAs(kind, name, treatments));
                return (
                  <Field key={kind} label={ROLES[kind]} error={faultAt(`${at}/${kind}/tool`)}>
                    <Select
                      value={draft[kind]?.tool ?? ""}
                      onChange={({ target }) => change({ [kind]: target.value ? { tool: target.value } : undefined })}
                    >
                      <option value="">{able.length === 0 && isRead(kind) ? "First confirm a read" : "None"}</option>
                      {able.map(({ name }) => (
                        <option key={name} value={name}>
                          {visible(name)}
                        </option>
                      ))}
                    </Select>
                  </Field>
                );
              })}
              {draftUses(draft).length > 0 && (
                <details
                  className="sm:col-span-2"
                  open={STANDARD_OPERATIONS.some((kind) => faultAt(`${at}/${kind}`)) || undefined}
                >
                  <summary className="w-fit font-medium text-muted hover:text-ink">Ids and fixed arguments</summary>
                  <div className="grid gap-3 pt-3 sm:grid-cols-2">
                    {draftUses(draft).map(([kind, use]) => {
                      const tool = tools.find(({ name }) => name === use.tool);
                      return (
                        tool && (
                          <UseArguments
                            key={kind}
                            {...{ kind, tool, use }}
                            noun={singular(draft.key)}
                            onChange={(changed) => change({ [kind]: changed })}
                            faultAt={(path) => faultAt(`${at}/${kind}/${path}`)}
                          />
                        )
                      );
                    })}
                  </div>
                </details>
              )}
            </>
          )}
        </RowList>
      </CardBody>
    </Card>
  );
}
