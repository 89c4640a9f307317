import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { Notes } from "@/components/connect/notes";
import { RevisionImpact } from "@/components/connect/revision-impact";
import { type Treatments, treatedAs } from "@/components/connect/tool-choices";
import { TreatmentSelect } from "@/components/connect/tool-list";
import { useRollout } from "@/components/connect/use-rollout";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { Card } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import type { AppView } from "@/lib/catalog/apps";
import type { Listing, PinsView, ToolChange } from "@/lib/catalog/server-tools/show-pins";
import { ToolChanges } from "./tool-changes";

/** The page as it was when the person chose to accept. Nothing that arrives later changes it. */
export type Seen = { pins: PinsView; listing: Listing };

type Props = Seen & { app: AppView; onClose: () => void };

export function AcceptTools({ app, pins, listing, onClose }: Props): ReactNode {
  const { api } = useTenant();
  const [treatments, setTreatments] = useState<Treatments>(new Map());
  const request = {
    server_json: listing.server_json,
    into: app.key,
    read_only: treatedAs(treatments, "read"),
    left_out: treatedAs(treatments, "out"),
  };
  const revised = useQuery({
    queryKey: ["accepting", pins.revision, request],
    queryFn: () => api("POST /contracts/import-mcp").send(request),
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const rollout = useRollout({ contractJson: revised.data?.contract_json });
  const { deploy, grant } = rollout;
  const save = useChange(
    (contract_json: string) => api("POST /apps").send({ contract_json, replaces: pins.revision, deploy, grant }),
    `The tools of ${app.name} are pinned anew.`,
  );
  const others = pins.connections.filter(
    ({ name, state }) => state !== "unknown" && !listing.connections.includes(name),
  );

  const controlFor = ({ name, question }: ToolChange): ReactNode =>
    question && (
      <TreatmentSelect
        tool={name}
        value={treatments.get(name) ?? "review"}
        choices={question === "new" ? undefined : ["review", "read"]}
        onChange={(treatment) => setTreatments(new Map([...treatments, [name, treatment]]))}
      />
    );
  return (
    <FormDialog
      wide
      title={`Accept the tools of ${app.name}`}
      description="A new revision pins them as they are shown here. Your edits are kept, and no write becomes a read."
      action="Save revision"
      change={{ isPending: save.isPending || revised.isPending || rollout.impact.isLoading, error: save.error }}
      onSubmit={() => revised.data && save.mutate(revised.data.contract_json, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Card>
        <ToolChanges changes={listing.changes} controlFor={controlFor} />
      </Card>
      {listing.changes.some(({ question }) => question === "doubted") && (
        <Notice tone="warning">
          The server no longer says of some reads that they only read. Unless you say so, they need approval from now
          on, and a Resource can no longer be read by them.
        </Notice>
      )}
      {others.length > 0 && (
        <Notice tone="warning">
          This App has {plural(others.length, "other Connection")} whose tools are not these. A tool that differs from
          the new pins will be paused there.
        </Notice>
      )}
      <QueryState query={revised}>
        {({ notes }) => (
          <>
            <RevisionImpact rollout={rollout} />
            <Notes notes={notes} />
          </>
        )}
      </QueryState>
    </FormDialog>
  );
}
