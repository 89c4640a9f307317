import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { LineChanges } from "@/components/listing/line-changes";
import { ListCard } from "@/components/listing/list-card";
import { RevisionRow } from "@/components/listing/revision-row";
import { deploymentInWords } from "./manifest-words";

export function DeploymentList({ agent }: { agent: string }): ReactNode {
  const { api, slug } = useTenant();
  const list = usePages(api("GET /agents/{agent}/deployments", { agent }), "deployments");
  return (
    <ListCard label="Deployments" columns={["Number", "What changed", "Deployed"]} list={list}>
      {(deployment) => (
        <RevisionRow key={deployment.number} number={deployment.number} made={deployment}>
          <LineChanges
            before={deployment.previous ? deploymentInWords(deployment.previous, slug) : {}}
            after={deploymentInWords(deployment, slug)}
          />
        </RevisionRow>
      )}
    </ListCard>
  );
}
