import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useDraft } from "@/components/forms/use-draft";
import { useEditing, useSave } from "@/components/forms/use-save";
import { Field, Input } from "@/components/ui/field";
import type { AgentView } from "@/lib/admin/views/agents";
import { draftOf, manifestOf, NEW_MANIFEST } from "./manifest-draft";
import { ManifestFields } from "./manifest-fields";

export function NewAgentDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { slug, base } = useTenant();
  const router = useRouter();
  const [name, setName] = useState("");
  const manifest = useDraft(NEW_MANIFEST);
  const { save } = useSave("agents", undefined, `Deployed ${name}.`);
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

export function EditAgentDialog({ agent, onClose }: { agent: AgentView; onClose: () => void }): ReactNode {
  const { slug } = useTenant();
  const { name } = agent;
  const { read, save, ...manifest } = useEditing(
    "agents",
    agent,
    (read) => (read.manifest ? draftOf(read.manifest, slug) : NEW_MANIFEST),
    () => `Deployed ${name}.`,
  );
  const edited = manifestOf(manifest.draft, slug, read.manifest ?? undefined);
  const entry = { name, ...edited, disabled: read.disabled, keep_contracts: true };
  return (
    <FormDialog
      wide
      title={`Edit ${name}`}
      description="This makes a new Deployment, on the same Contract revisions. Runs that have begun keep their bindings."
      action="Deploy"
      change={save}
      onSubmit={() => save.mutate(entry, { onSuccess: onClose })}
      onClose={onClose}
    >
      <ManifestFields manifest={manifest} faultAt={faultsUnder(save.error, "/agents/0")} />
    </FormDialog>
  );
}
