import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { hasCode } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { formatNumber } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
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

/** What applying a document would do. It is asked again only after a save, so it does not change under the pointer. */
export function useDryRun(document: JsonObject, enabled = true): UseQueryResult<Applied> {
  const endpoint = useTenant().api("POST /apply", { dry_run: "true", versions: "true" });
  const queryFn = (): Promise<Applied> => endpoint.send(document);
  return useQuery({ queryKey: [endpoint.url, document], queryFn, gcTime: 0, staleTime: Infinity, enabled });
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

/** It lists what names the entry by a dry run of the removal itself, and removes only while that list holds. */
export function RemoveDialog({ section, name, entry, alongside, onClose, onRemoved, children }: Props): ReactNode {
  const removal = removalOf(section, name);
  const [isRemoved, setRemoved] = useState(false);
  const dryRun = useDryRun({ ...alongside, [section]: [removal] }, !isRemoved);
  const consequences = dryRun.data?.consequences;
  const { save } = useSave(section, entry, `Removed ${name}.`, { alongside, consequences });
  const isOvertaken = hasCode(save.error, "conflict");
  const error = (isOvertaken ? null : save.error) ?? dryRun.error;

  function onSuccess(): void {
    setRemoved(true);
    (onRemoved ?? onClose)();
  }

  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      danger
      change={{ isPending: save.isPending || dryRun.isFetching, error }}
      onSubmit={() => (consequences ? save.mutate(removal, { onSuccess }) : dryRun.refetch())}
      onClose={onClose}
    >
      <div className="wrap-anywhere flex flex-col gap-3">
        {children}
        {dryRun.isPending && <SkeletonRows />}
        {dryRun.data && <Consequences {...dryRun.data} />}
        {isOvertaken && (
          <Notice tone="warning" role="alert" title="Someone else has changed what this affects meanwhile">
            Nothing was removed. Read again what follows from it before you confirm.
          </Notice>
        )}
      </div>
    </FormDialog>
  );
}
