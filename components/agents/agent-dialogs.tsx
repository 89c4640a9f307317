import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useApplyEntry } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { Field, Input } from "@/components/ui/field";
import type { Manifest } from "@/lib/bindings/manifest";
import { draftOf, manifestOf, NEW_MANIFEST } from "./manifest-draft";
import { ManifestFields } from "./manifest-fields";
import { useAmendAgent } from "./use-amend-agent";

export function NewAgentDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { slug, base } = useTenant();
  const router = useRouter();
  const [name, setName] = useState("");
  const manifest = useDraft(NEW_MANIFEST);
  const save = useApplyEntry("agents", `Deployed ${name}.`, "name");
  const faultAt = faultsUnder(save.error, "/agents/0");
  const entry = { name, ...manifestOf(manifest.draft, slug) };
  return (
    <FormDialog
      wide
      title="New agent"
      action="Deploy"
      change={save}
      onSubmit={() => save.mutate(entry, { onSuccess: () => router.push(`${base}/agents/${name}`) })}
      onClose={onClose}
    >
      <Field label="Name" error={faultAt("name")}>
        <Input required placeholder="assistant" value={name} onChange={({ target }) => setName(target.value.trim())} />
      </Field>
      <ManifestFields manifest={manifest} faultAt={faultAt} />
    </FormDialog>
  );
}

type Props = { name: string; stored: Manifest; onClose: () => void };

export function EditAgentDialog({ name, stored, onClose }: Props): ReactNode {
  const { slug } = useTenant();
  const manifest = useDraft(draftOf(stored, slug));
  const save = useAmendAgent(name, `Deployed ${name}.`);
  return (
    <FormDialog
      wide
      title={`Edit ${name}`}
      description="This makes a new Deployment, on the same Contract revisions. Runs that have begun keep their bindings."
      action="Deploy"
      change={save}
      onSubmit={() => save.mutate(manifestOf(manifest.draft, slug, stored), { onSuccess: onClose })}
      onClose={onClose}
    >
      <ManifestFields manifest={manifest} faultAt={faultsUnder(save.error, "/agents/0")} />
    </FormDialog>
  );
}
