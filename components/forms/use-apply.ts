import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { ME } from "@/components/api/me";
import { type TenantApi, tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { toast } from "@/components/ui/toast";
import type { ConfigChange } from "@/lib/apply/applying";
import type { JsonObject } from "@/lib/platform/json";

function isRemoval(changes: readonly ConfigChange[]): boolean {
  return changes.some(({ action }) => action === "removed");
}

/** The document must name the versions that were read, as `use-save.ts` does. `consequences` come from a dry run. */
export async function applyDocument(api: TenantApi, document: unknown, consequences?: string): Promise<ConfigChange[]> {
  const { changes, warnings } = await api("POST /apply", { consequences }).send(document as JsonObject);
  // A form has its own field for a secret, and shows whether one is stored.
  const [first, ...more] = warnings.filter(({ path }) => !path.endsWith("secret"));
  // What follows from a removal was listed before it.
  if (first && !isRemoval(changes))
    toast.warning(more.length > 0 ? `${first.message} (And ${more.length} more.)` : first.message);
  return changes;
}

/** A change, after which everything on the page is fetched again. `done` is shown once it has been made. */
export function useChange<Input = void, Answer = unknown>(
  change: (input: Input) => Promise<Answer>,
  done?: string,
  waitsForPage: (answer: Answer) => boolean = () => false,
): UseMutationResult<Answer, Error, Input> {
  const tenant = useTenant();
  const refresh = useRefresh();
  return useMutation({
    mutationFn: change,
    async onSuccess(answer) {
      const refreshed = Promise.all([refresh(`${tenantPath(tenant.slug)}/`), refresh(ME.path)]);
      if (waitsForPage(answer)) await refreshed;
      if (done) toast.success(done);
    },
  });
}

/**
 * A change by `applyDocument`. It is pending until the page has the new version: a form that was opened on the old one
 * would take the person's own save for someone else's. After a removal, the page may have nothing left to read.
 */
export function useApplying<Input>(
  apply: (input: Input) => Promise<ConfigChange[]>,
  done: string,
): UseMutationResult<ConfigChange[], Error, Input> {
  return useChange(apply, done, (changes) => !isRemoval(changes));
}
