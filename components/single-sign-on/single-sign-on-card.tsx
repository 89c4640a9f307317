"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { FormDialog } from "@/components/forms/form-dialog";
import { useSave } from "@/components/forms/use-save";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { holds } from "@/lib/access/permissions";
import { ProviderDialog, type Providers } from "./provider-dialog";
import { RequirementRow } from "./requirement-row";

function RemovalDialog({ opened, name, onClose }: { opened: Providers; name: string; onClose: () => void }): ReactNode {
  const { read, save } = useSave("single_sign_on", opened, "Removed", {
    hasEntry: ({ providers }) => providers.some((each) => each.name === name),
  });
  const others = read.providers.filter((each) => each.name !== name);
  const issuer = read.providers.find((each) => each.name === name)?.issuer;
  const isIssuerKept = others.some((each) => each.issuer === issuer);
  return (
    <FormDialog
      title="Remove this provider?"
      description={`${isIssuerKept ? "Its button goes from the sign-in page." : "Everyone who came by single sign-on is signed out, and stays a member."} ${others.length === 0 ? "Those who have accepted no invitation then need one." : ""}`}
      action="Remove"
      danger
      change={save}
      onSubmit={() => save.mutate(others, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}

export function SingleSignOnCard(): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /single-sign-on"));
  const [dialog, open] = useDialogs();
  const opened = query.data;
  const isOwner = holds(tenant, "*") && tenant.customers.length === 0;
  const add = isOwner && opened && (
    <Button size="sm" onClick={() => open((onClose) => <ProviderDialog opened={opened} onClose={onClose} />)}>
      <Plus />
      Add provider
    </Button>
  );
  return (
    <Card>
      <CardHeader title="Single sign-on" description="OpenID Connect, with groups mapped to roles." actions={add} />
      <QueryState query={query}>
        {(read) => (
          <ul aria-label="Providers" className="divide-y">
            {read.providers.length === 0 && <li className="px-4 py-3 text-muted">Members sign in with a password.</li>}
            {read.providers.map(({ name, label = name, issuer, groups }, index) => (
              <li key={name} className="flex flex-wrap items-center gap-1 px-4 py-2.5">
                <div className="wrap-anywhere min-w-0 flex-1 basis-56">
                  <p className="font-medium">{label}</p>
                  <p className="text-muted text-xs">
                    {issuer} · {plural(groups.length, "group")}
                  </p>
                </div>
                {isOwner && (
                  <div className="flex gap-1">
                    <Button
                      size="sm"
                      onClick={() =>
                        open((onClose) => (
                          <ProviderDialog opened={read} old={read.providers[index]} onClose={onClose} />
                        ))
                      }
                    >
                      Edit
                    </Button>
                    <Button
                      size="sm"
                      variant="ghost"
                      onClick={() => open((onClose) => <RemovalDialog opened={read} name={name} onClose={onClose} />)}
                    >
                      Remove
                    </Button>
                  </div>
                )}
              </li>
            ))}
          </ul>
        )}
      </QueryState>
      {opened && opened.providers.length > 0 && <RequirementRow settings={opened.requirement} />}
      {dialog}
    </Card>
  );
}
