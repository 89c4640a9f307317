import { ChevronsUpDown, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import {
  DropdownMenu,
  MenuChoice,
  MenuChoices,
  MenuItem,
  MenuLabel,
  MenuSeparator,
} from "@/components/ui/dropdown-menu";
import { Logo } from "@/components/ui/logo";
import { NewTenantDialog } from "./new-tenant";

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
          {[...me.tenants, ...me.needs_single_sign_on].map((tenant) => (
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
      <NewTenantDialog open={creating} onOpenChange={setCreating} />
    </>
  );
}
