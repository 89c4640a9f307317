import { Ellipsis, RefreshCw } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { DropdownMenu, MenuItem, MenuSeparator } from "@/components/ui/dropdown-menu";
import type { AppView } from "@/lib/catalog/apps";
import { LoadContract } from "./load-contract";
import { RemoveApp } from "./remove-app";

function SwitchApp({ app, onClose }: { app: AppView; onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const [disabled] = useState(!app.disabled);
  const verb = disabled ? "Disable" : "Enable";
  const change = useChange(
    () => api("POST /apps/{key}/state", { key: app.key }).send({ disabled }),
    `${app.name} is ${verb.toLowerCase()}d.`,
  );
  return (
    <FormDialog
      title={`${verb} ${app.name}?`}
      description={
        disabled
          ? "Every call to it is refused from now on. Approved Plans wait until you enable it, or until their deadline."
          : "Agents can call it again, and the approved Plans that are waiting will be sent."
      }
      action={verb}
      danger={disabled}
      change={change}
      onSubmit={() => change.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}

export function AppActions({ app }: { app: AppView }): ReactNode {
  const { base } = useTenant();
  const [open, setOpen] = useState<"refresh" | "load" | "switch" | "remove" | null>(null);
  const close = (): void => setOpen(null);
  return (
    <>
      {app.source_url && (
        <Button onClick={() => setOpen("refresh")}>
          <RefreshCw />
          Refresh
        </Button>
      )}
      <Button onClick={() => setOpen("load")}>New revision</Button>
      <DropdownMenu
        trigger={
          <Button variant="ghost" size="icon" aria-label="More">
            <Ellipsis />
          </Button>
        }
      >
        {app.protocol === "http" && (
          <>
            <MenuItem asChild>
              <Link href={`${base}/connect?app=${app.key}`}>Import from OpenAPI</Link>
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem danger={!app.disabled} onSelect={() => setOpen("switch")}>
          {app.disabled ? "Enable" : "Disable"}
        </MenuItem>
        <MenuItem danger onSelect={() => setOpen("remove")}>
          Remove
        </MenuItem>
      </DropdownMenu>
      {open === "refresh" && <LoadContract app={app} given={{ url: app.source_url ?? "" }} onClose={close} />}
      {open === "load" && <LoadContract app={app} onClose={close} />}
      {open === "remove" && <RemoveApp app={app} onClose={close} />}
      {open === "switch" && <SwitchApp app={app} onClose={close} />}
    </>
  );
}
