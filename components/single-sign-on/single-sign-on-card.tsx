"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { FormDialog } from "@/components/forms/form-dialog";
import { applyDocument, useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import { holds } from "@/lib/access/permissions";
import { ProviderDialog } from "./provider-dialog";

export function SingleSignOnCard(): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /single-sign-on"));
  const [open, setOpen] = useState<{ index: number; removing?: true } | null>(null);
  const all = query.data?.providers ?? [];
  const remove = useChange(
    (index: number) => applyDocument(tenant.api, { single_sign_on: all.toSpliced(index, 1) }),
    "Removed",
  );
  const close = (): void => setOpen(null);
  const isOwner = holds(tenant, "*");
  const add = isOwner && query.data && (
    <Button size="sm" onClick={() => setOpen({ index: all.length })}>
      <Plus />
      Add provider
    </Button>
  );
  return (
    <Card>
      <CardHeader title="Single sign-on" description="OpenID Connect, with groups mapped to roles." actions={add} />
      <QueryState query={query}>
        {({ providers }) => (
          <ul aria-label="Providers" className="divide-y">
            {providers.length === 0 && <li className="px-4 py-3 text-muted">Members sign in with a password.</li>}
            {providers.map(({ name, label = name, issuer, groups }, index) => (
              <li key={name} className="flex flex-wrap items-center gap-1 px-4 py-2.5">
                <div className="wrap-anywhere min-w-0 flex-1 basis-56">
                  <p className="font-medium">{label}</p>
                  <p className="text-muted text-xs">
                    {issuer} · {plural(groups.length, "group")}
                  </p>
                </div>
                {isOwner && (
                  <>
                    <Button size="sm" onClick={() => setOpen({ index })}>
                      Edit
                    </Button>
                    <Button size="sm" variant="ghost" onClick={() => setOpen({ index, removing: true })}>
                      Remove
                    </Button>
                  </>
                )}
              </li>
            ))}
          </ul>
        )}
      </QueryState>
      {open && !open.removing && (
        <ProviderDialog all={all} index={open.index} publicUrl={query.data?.public_url ?? ""} onClose={close} />
      )}
      {open?.removing && (
        <FormDialog
          title="Remove this provider?"
          description="Everyone who came by single sign-on is signed out. They stay members."
          action="Remove"
          danger
          change={remove}
          onSubmit={() => remove.mutate(open.index, { onSuccess: close })}
          onClose={close}
        />
      )}
    </Card>
  );
}
