import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { ApiError } from "@/components/api/client";
import { ME } from "@/components/api/me";
import { type TenantApi, tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { toast } from "@/components/ui/toast";
import type { ConfigChange } from "@/lib/apply/applying";
import type { NamedSection } from "@/lib/apply/schema";
import type { JsonObject } from "@/lib/platform/json";

export async function applyDocument(api: TenantApi, document: unknown, dryRun = false): Promise<ConfigChange[]> {
  const apply = api("POST /apply", { dry_run: dryRun ? "true" : null });
  const { changes, warnings } = await apply.send(document as JsonObject);
  // A form has its own field for a secret, and shows whether one is stored.
  const [first, ...more] = dryRun ? [] : warnings.filter(({ path }) => !path.endsWith("secret"));
  if (first) toast.warning(more.length > 0 ? `${first.message} (And ${more.length} more.)` : first.message);
  return changes;
}

/** `apply` replaces the entry of the same name, which someone who adds one does not mean to do. */
async function requireNew(api: TenantApi, document: unknown, path: string): Promise<void> {
  const changes = await applyDocument(api, document, true);
  if (changes.some(({ action }) => action === "created")) return;
  const message = "This exists already. Choose another, or edit that one.";
  throw new ApiError({ status: 409, code: "already_exists", detail: message, issues: [{ path, message }] });
}

/** A change, after which everything on the page is fetched again. `done` is shown once it has been made. */
export function useChange<Input = void, Answer = unknown>(
  change: (input: Input) => Promise<Answer>,
  done?: string,
): UseMutationResult<Answer, Error, Input> {
  const tenant = useTenant();
  const refresh = useRefresh();
  return useMutation({
    mutationFn: change,
    onSuccess() {
      if (done) toast.success(done);
      void refresh(`${tenantPath(tenant.slug)}/`);
      void refresh(ME.path);
    },
  });
}

/** Applies one entry of a section. With `newKey`, the key that names it, the entry must not exist yet. */
export function useApplyEntry(
  section: NamedSection,
  done: string,
  newKey?: string,
): UseMutationResult<ConfigChange[], Error, object> {
  const tenant = useTenant();
  return useChange(async (entry: object) => {
    const document = { [section]: [entry] };
    if (newKey) await requireNew(tenant.api, document, `/${section}/0/${newKey}`);
    return applyDocument(tenant.api, document);
  }, done);
}
