import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { ME } from "@/components/api/me";
import { serverApi } from "@/components/api/routes";
import { useRefresh } from "@/components/api/use-api";
import { type NewTenant, TenantFields } from "@/components/forms/tenant-fields";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/notice";

export function NewTenantDialog(props: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  return (
    <Dialog
      {...props}
      title="New tenant"
      description="One organisation, with its own members, Apps and agents. You become its owner."
    >
      <NewTenantForm />
    </Dialog>
  );
}

/** For an operator whose password opens no tenant, and who so has no switcher. */
export function NewTenantButton(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="ghost" onClick={() => setOpen(true)}>
        New tenant
      </Button>
      <NewTenantDialog open={open} onOpenChange={setOpen} />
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
