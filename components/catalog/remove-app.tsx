import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { RemoveDialog, removalOf, useDryRun } from "@/components/forms/remove-dialog";
import { Checkbox } from "@/components/ui/field";
import type { AppView } from "@/lib/catalog/apps";

export function RemoveApp({ app, onClose }: { app: AppView; onClose: () => void }): ReactNode {
  const { base, can } = useTenant();
  const router = useRouter();
  const [withAccess, setWithAccess] = useState(false);
  // What the wizard makes for an App. While either is there, the wizard cannot use the key again.
  const access = {
    roles: [removalOf("roles", `${app.key}-user`)],
    policies: [removalOf("policies", `${app.key}-access`)],
  };
  const made =
    useDryRun(access, can("members.manage")).data?.changes.filter(({ action }) => action === "removed") ?? [];
  const names = made.map(({ kind, name }) => `the ${kind === "role" ? kind : "Policy"} ${name}`);
  return (
    <RemoveDialog
      section="apps"
      name={app.key}
      entry={app}
      alongside={withAccess ? access : undefined}
      onClose={onClose}
      onRemoved={() => router.replace(`${base}/catalog`)}
    >
      <p>
        No agent can call it any more, and nothing more of its Plans is sent. To stop it for a while, disable it
        instead.
      </p>
      {names.length > 0 && (
        <Checkbox
          label={`Also remove ${names.join(" and ")}`}
          checked={withAccess}
          onChange={({ target }) => setWithAccess(target.checked)}
        />
      )}
    </RemoveDialog>
  );
}
