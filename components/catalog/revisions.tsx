import { type ReactNode, useMemo, useState } from "react";
import { stringify } from "yaml";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Select } from "@/components/ui/field";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import type { AppView } from "@/lib/catalog/apps";
import { parseJson } from "@/lib/platform/json";
import { Differences } from "./differences";
import { LoadContract } from "./load-contract";
import { Code, shortHash } from "./marks";

/** The choice of no revision to compare with. */
const WHOLE = "none";

function ContractText({ json }: { json: string }): ReactNode {
  const text = useMemo(() => stringify(parseJson(json), { lineWidth: 0 }), [json]);
  return (
    <CardBody>
      <CodeBlock code={text} copyLabel="Copy the Contract" />
    </CardBody>
  );
}

function RevisionCard({ app, hash, hashes }: { app: AppView; hash: string; hashes: string[] }): ReactNode {
  const tenant = useTenant();
  const [filters, change] = useUrlFilters({ against: "" });
  const [isRestoring, setRestoring] = useState(false);
  const against = filters.against || (hashes.includes(hash) && hashes[hashes.indexOf(hash) + 1]) || WHOLE;
  const query = useApi(
    tenant.api("GET /apps/{key}/revisions/{hash}", { key: app.key, hash, against: against === WHOLE ? null : against }),
  );
  const actions = (
    <>
      <Select aria-label="Compare with" value={against} onChange={(event) => change({ against: event.target.value })}>
        <option value={WHOLE}>The whole Contract</option>
        {hashes
          .filter((other) => other !== hash)
          .map((other) => (
            <option key={other} value={other}>
              Changes from {shortHash(other)}
            </option>
          ))}
      </Select>
      {hash !== app.revision && tenant.can("config.apply") && (
        <Button onClick={() => setRestoring(true)}>Restore</Button>
      )}
    </>
  );
  return (
    <Card>
      <CardHeader title={`Revision ${shortHash(hash)}`} actions={actions} />
      <QueryState query={query}>
        {({ contract_json, differences }) => (
          <>
            {against === WHOLE ? <ContractText json={contract_json} /> : <Differences differences={differences} />}
            {isRestoring && (
              <LoadContract app={app} given={{ text: contract_json }} onClose={() => setRestoring(false)} />
            )}
          </>
        )}
      </QueryState>
    </Card>
  );
}

export function Revisions({ app }: { app: AppView }): ReactNode {
  const pages = usePages(useTenant().api("GET /apps/{key}/revisions", { key: app.key }), "revisions");
  const [filters, change] = useUrlFilters({ revision: "", against: "" });
  const chosen = filters.revision || app.revision;
  return (
    <QueryState query={pages}>
      {(revisions) => (
        <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[17rem_minmax(0,1fr)]">
          <Card>
            <ul aria-label="Revisions" className="max-h-[32rem] divide-y overflow-y-auto">
              {revisions.map(({ hash, created_by, created_at }) => (
                <li key={hash}>
                  <button
                    type="button"
                    aria-current={hash === chosen}
                    className="w-full px-4 py-2 text-left hover:bg-subtle focus-visible:-outline-offset-2 aria-[current=true]:bg-subtle aria-[current=true]:shadow-[inset_2px_0_var(--color-primary)]"
                    onClick={() => change({ revision: hash, against: "" })}
                  >
                    <span className="flex h-5 items-center gap-2">
                      <Code className="font-semibold">{shortHash(hash)}</Code>
                      {hash === app.revision && <Badge tone="success">In use</Badge>}
                    </span>
                    <span className="block truncate text-muted">
                      <RelativeTime time={created_at} />, {created_by}
                    </span>
                  </button>
                </li>
              ))}
            </ul>
            <LoadMore pages={pages} />
          </Card>
          <RevisionCard app={app} hash={chosen} hashes={revisions.map(({ hash }) => hash)} />
        </div>
      )}
    </QueryState>
  );
}
