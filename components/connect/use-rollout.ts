import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTenant } from "@/components/api/tenant";
import type { Grant } from "@/lib/catalog/grant-operations";
import type { Impact } from "@/lib/catalog/impact";

/** The impact of a revision, and what its owner chooses to do with it. */
export interface Rollout {
  readonly impact: UseQueryResult<Impact>;
  /** The agents to move to it. */
  readonly deploy: string[];
  readonly grant: Grant;
  choose(choices: Choices): void;
}

type Choices = Partial<Grant & { deploy: string[] }>;

/** A Contract that is about to be saved, or the revision in use of an App, for all its agents or for one. */
export type Revision = { contractJson: string | undefined } | { app: string; agent?: string };

/** A choice that may no longer be on offer. With none, the only one on offer. */
function among(offered: readonly string[] = [], chosen = offered.length === 1 ? offered : []): string[] {
  return chosen.filter((name) => offered.includes(name));
}

export function useRollout(revision: Revision): Rollout {
  const { api } = useTenant();
  const [chosen, setChosen] = useState<Choices>({});
  const impact = useQuery({
    queryKey: ["impact", revision],
    async queryFn() {
      if (!("app" in revision))
        return api("POST /contracts/impact").send({ contract_json: revision.contractJson ?? "" });
      return api("GET /apps/{key}/impact", { key: revision.app }).send();
    },
    enabled: "app" in revision || revision.contractJson !== undefined,
    // What is saved is what the impact was shown for.
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const { pins = [], grantable } = impact.data ?? {};
  // An agent that someone has held back moves only where that is what was asked for.
  const usual = pins.filter(({ agent, held_back }) =>
    "app" in revision ? (revision.agent ?? agent) === agent : !held_back,
  );
  const agentsOf = (some: Impact["pins"]): string[] => some.map(({ agent }) => agent);
  const operations = grantable?.resources.flatMap(({ reads, writes }) => [...reads, ...writes]);
  return {
    impact,
    deploy: among(agentsOf(pins), chosen.deploy ?? agentsOf(usual)),
    grant: {
      operations: among(operations, chosen.operations ?? []),
      policies: among(grantable?.policies, chosen.policies),
      roles: among(grantable?.roles, chosen.roles),
    },
    choose: (choices) => setChosen({ ...chosen, ...choices }),
  };
}
