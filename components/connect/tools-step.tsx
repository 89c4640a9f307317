import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { FaultSummary, faultsUnder } from "@/components/forms/faults";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { AppKeyField } from "./app-key-field";
import { asImported, type Imported } from "./imported";
import { PairingEditor } from "./pairing-editor";
import type { Listed } from "./server-form";
import { pairingsOf, parsePairing, type ToolChoices, treatedAs } from "./tool-choices";
import { ToolList } from "./tool-list";
import { useFreeKey } from "./use-free-key";

type Props = {
  listed: Listed;
  /** The key of an App that is saved already. */
  saved: string | undefined;
  choices: ToolChoices;
  onChange: (choices: ToolChoices) => void;
  onBack: () => void;
  onImported: (imported: Imported) => void;
};

export function ToolsStep({ listed, saved, choices, onChange, onBack, onImported }: Props): ReactNode {
  const { api } = useTenant();
  const { tools } = listed.server;
  const { key, treatments } = choices;
  const pairings = useMemo(() => pairingsOf(tools, choices), [tools, choices]);
  const withFreeKey = useFreeKey();
  const importing = useMutation({
    async mutationFn(): Promise<Imported> {
      const left_out = treatedAs(treatments, "out");
      if (left_out.length === tools.length) throw new Error("Every tool is left out. Keep at least one.");
      const answer = await api("POST /contracts/import-mcp").send({
        server_json: listed.server_json,
        key: saved ?? (key.trim() || undefined),
        read_only: treatedAs(treatments, "read"),
        left_out,
        resources: pairings.map(parsePairing),
      });
      const imported = asImported(answer, listed.reached?.address);
      return saved ? imported : withFreeKey(imported);
    },
    onSuccess: onImported,
  });
  function change(part: Partial<ToolChoices>): void {
    // A fault names a Resource by its place, which an edit can change.
    if (importing.isError) importing.reset();
    onChange({ ...choices, ...part });
  }
  return (
    <Form onSubmit={() => importing.isPending || importing.mutate()}>
      <ToolList tools={tools} treatments={treatments} onChange={(treatments) => change({ treatments })} />
      <PairingEditor
        {...{ tools, treatments, pairings }}
        onChange={(pairings) => change({ pairings })}
        faultAt={faultsUnder(importing.error, "/resources")}
      />
      {!saved && (
        <AppKeyField
          value={key}
          onChange={(key) => change({ key })}
          placeholder="From the server's name"
          error={issueAt(importing.error, "/key")}
        />
      )}
      <FaultSummary error={importing.error} />
      <div className="flex justify-between gap-2">
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" variant="primary" busy={importing.isPending}>
          Continue
        </Button>
      </div>
    </Form>
  );
}
