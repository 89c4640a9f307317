import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { FaultSummary } from "@/components/forms/faults";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { PageHeader } from "@/components/ui/page-header";
import { choicesOf } from "@/lib/importer/outline";
import { keepConfirmed, postReadsOf, routesOf } from "@/lib/importer/post-reads";
import { choose, isAboutAny } from "@/lib/importer/select";
import { type Json, stringifyJson } from "@/lib/platform/json";
import type { Picked } from "./access";
import { ConfirmReads } from "./confirm-reads";
import { DocumentForm } from "./document-form";
import type { Imported } from "./imported";
import { Notes } from "./notes";
import { ResourcePicker } from "./resource-picker";
import { RevisionImpact } from "./revision-impact";
import { useRollout } from "./use-rollout";

function Review({ imported, page, onBack }: { imported: Imported; page: string; onBack: () => void }): ReactNode {
  const { whole, replaces, notes } = imported;
  const [picked, setPicked] = useState<Picked>(
    () => new Map(choicesOf(imported.contract).map(({ key }) => [key, "read"])),
  );
  const [confirmed, setConfirmed] = useState<ReadonlySet<string>>(new Set());
  // The import's own Contract reads by POST only where the App already does.
  const known = useMemo(() => routesOf(postReadsOf(imported.contract)), [imported]);
  const chosen = useMemo(() => choose(whole, [...picked.keys()]), [whole, picked]);
  const contract = useMemo(
    () => keepConfirmed(chosen, new Set([...known, ...confirmed]), imported.contract),
    [chosen, known, confirmed, imported],
  );
  const contract_json = useMemo(() => stringifyJson(contract as Json), [contract]);
  const tenant = useTenant();
  const router = useRouter();
  const rollout = useRollout({ contractJson: contract_json });
  const { deploy, grant } = rollout;
  const save = useChange(
    () => tenant.api("POST /apps").send({ contract_json, replaces, deploy, grant }),
    `${contract.name} is saved.`,
  );
  const isBusy = save.isPending || rollout.impact.isLoading;
  return (
    <Form onSubmit={() => isBusy || save.mutate(undefined, { onSuccess: () => router.push(page) })}>
      <ResourcePicker contract={whole} picked={picked} onChange={setPicked} />
      <ConfirmReads
        reads={postReadsOf(chosen).filter(({ route }) => !known.has(route))}
        confirmed={confirmed}
        onChange={setConfirmed}
      />
      <RevisionImpact rollout={rollout} />
      <Notes notes={notes.filter(isAboutAny(whole, contract))} />
      <FaultSummary error={save.error} />
      <div className="flex justify-between gap-2">
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" variant="primary" busy={isBusy}>
          Save revision
        </Button>
      </div>
    </Form>
  );
}

export function ImportAgain({ app }: { app: string }): ReactNode {
  const page = `${useTenant().base}/apps/${encodeURIComponent(app)}`;
  const [imported, setImported] = useState<Imported>();
  return (
    <>
      <PageHeader
        back={{ href: page, label: "App" }}
        title={`Import ${imported?.contract.name ?? app} again`}
        description="Your edits to the Contract are kept. You will see the impact before anything is saved."
      />
      <div hidden={imported !== undefined}>
        <DocumentForm into={app} onImported={setImported} />
      </div>
      {imported && <Review imported={imported} page={page} onBack={() => setImported(undefined)} />}
    </>
  );
}
