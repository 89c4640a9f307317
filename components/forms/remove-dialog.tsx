import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { formatNumber } from "@/components/ui/format";
import { SkeletonRows } from "@/components/ui/skeleton";
import { visible } from "@/components/ui/visible-text";
import type { Applied } from "@/lib/apply/applying";
import type { NamedSection } from "@/lib/apply/schema";
import type { JsonObject } from "@/lib/platform/json";
import { FormDialog } from "./form-dialog";
import { NAME_KEYS, type Read, useSave } from "./use-save";

const MOST_SHOWN = 50;

export function removalOf(section: NamedSection, name: string): JsonObject {
  return { [NAME_KEYS[section]]: name, removed: true };
}

/** What applying a document would do now. */
export function useDryRun(document: JsonObject, enabled = true): UseQueryResult<Applied> {
  const endpoint = useTenant().api("POST /apply", { dry_run: "true" });
  return useQuery({ queryKey: [endpoint.url, document], queryFn: () => endpoint.send(document), gcTime: 0, enabled });
}

function Consequences({ warnings }: Applied): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <ul aria-label="What names it" className="list-disc rounded-md border bg-subtle py-2 pr-3 pl-7">
      {warnings.slice(0, MOST_SHOWN).map(({ path, message }) => (
        <li key={path + message}>{visible(message)}</li>
      ))}
      {warnings.length > MOST_SHOWN && <li>And {formatNumber(warnings.length - MOST_SHOWN)} more.</li>}
    </ul>
  );
}

type Props = {
  section: NamedSection;
  name: string;
  entry: Read;
  /** Other sections to apply with it. */
  alongside?: JsonObject;
  onClose: () => void;
  onRemoved?: () => void;
  /** What follows from any such removal. */
  children: ReactNode;
};

/** It lists what names the entry by a dry run of the removal itself, so the list is what will happen. */
export function RemoveDialog({ section, name, entry, alongside, onClose, onRemoved, children }: Props): ReactNode {
  const removal = removalOf(section, name);
  const { save } = useSave(section, entry, `Removed ${name}.`, alongside);
  const dryRun = useDryRun({ ...alongside, [section]: [removal] }, !save.isSuccess);
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      danger
      change={{ isPending: save.isPending || dryRun.isPending, error: save.error ?? dryRun.error }}
      onSubmit={() => save.mutate(removal, { onSuccess: onRemoved ?? onClose })}
      onClose={onClose}
    >
      <div className="wrap-anywhere flex flex-col gap-3">
        {children}
        {dryRun.isPending && <SkeletonRows />}
        {dryRun.data && <Consequences {...dryRun.data} />}
      </div>
    </FormDialog>
  );
}
