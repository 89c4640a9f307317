import { useMutation } from "@tanstack/react-query";
import { ChevronsUpDown, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { ME } from "@/components/api/me";
import { serverApi } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { type NewTenant, TenantFields } from "@/components/forms/tenant-fields";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import {
  DropdownMenu,
  MenuChoice,
  MenuChoices,
  MenuItem,
  MenuLabel,
  MenuSeparator,
} from "@/components/ui/dropdown-menu";
import { Form } from "@/components/ui/form";
import { Logo } from "@/components/ui/logo";
import { FormError } from "@/components/ui/notice";

export function TenantSwitcher(): ReactNode {
  const { slug, name, me } = useTenant();
  const router = useRouter();
  const [creating, setCreating] = useState(false);
  const trigger = (
    <button
      type="button"
      aria-label={`${name}: switch tenant`}
      className="flex h-9 shrink-0 items-center gap-2 rounded-md px-1.5 hover:bg-hover"
    >
      <Logo className="size-5.5 shrink-0" />
      <span className="truncate font-semibold">{name}</span>
      <ChevronsUpDown className="ml-auto size-3.5 shrink-0 text-muted" />
    </button>
  );
  return (
    <>
      <DropdownMenu trigger={trigger} align="start">
        <MenuLabel>Tenants</MenuLabel>
        <MenuChoices value={slug} onValueChange={(chosen) => router.push(`/t/${chosen}/plans`)}>
          {me.tenants.map((tenant) => (
            <MenuChoice key={tenant.slug} value={tenant.slug}>
              <span className="truncate">{tenant.name}</span>
            </MenuChoice>
          ))}
        </MenuChoices>
        {me.operator && (
          <>
            <MenuSeparator />
            <MenuItem onSelect={() => setCreating(true)}>
              <Plus />
              New tenant
            </MenuItem>
          </>
        )}
      </DropdownMenu>
      <Dialog
        open={creating}
        onOpenChange={setCreating}
        title="New tenant"
        description="One organisation, with its own members, Apps and agents. You become its owner."
      >
        <NewTenantForm />
      </Dialog>
    </>
  );
}

function NewTenantForm(): ReactNode {
  const router = useRouter();
  const refresh = useRefresh();
  const [tenant, setTenant] = useState<NewTenant>({ name: "", slug: "" });
  const create = useMutation({
    mutationFn: async () => {
      await serverApi("POST /api/v1/tenants").send(tenant);
      await refresh(ME.path);
      router.push(`/t/${tenant.slug}/connect`);
    },
  });
  return (
    <Form onSubmit={() => create.mutate()}>
      <TenantFields value={tenant} onChange={setTenant} slugError={issueAt(create.error, "/slug")} />
      <FormError error={create.error} />
      <DialogFooter>
        <Button type="submit" variant="primary" busy={create.isPending || create.isSuccess}>
          Create tenant
        </Button>
      </DialogFooter>
    </Form>
  );
}
