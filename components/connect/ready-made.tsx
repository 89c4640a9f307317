import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { QueryState } from "@/components/ui/query-state";
import type { Attributes } from "@/lib/access/member";
import type { ReadyMadeApp } from "@/lib/catalog/ready-made-apps";
import { asImported, type Imported } from "./imported";

function chosen({ contract_json, hints, settings, withheld }: ReadyMadeApp, attributes: Attributes): Imported {
  const answer = { contract_json, whole_json: null, hints, notes: [], replaces: null };
  return { ...asImported(answer, undefined), readyMade: { settings, withheld, attributes } };
}

export function ReadyMade({ onChosen }: { onChosen: (imported: Imported) => void }): ReactNode {
  const query = useApi(useTenant().api("GET /ready-made-apps"));
  return (
    <Card>
      <CardHeader title="Ready-made Apps" description="These need no document, and act as each person." />
      <QueryState query={query}>
        {({ apps, attributes }) => (
          <ul aria-label="Ready-made Apps" className="divide-y">
            {apps.map((app) => (
              <li key={app.key} className="flex items-center justify-between gap-3 px-4 py-2">
                <div className="min-w-0">
                  <p className="font-medium">{app.name}</p>
                  <p className="text-muted">
                    {app.taken ? `The key "${app.key}" is already in use here.` : app.description}
                  </p>
                </div>
                <Button className="shrink-0" disabled={app.taken} onClick={() => onChosen(chosen(app, attributes))}>
                  Use {app.name}
                </Button>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
