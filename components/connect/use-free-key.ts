import { ApiError } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import type { Imported } from "./imported";

/** Gives a function that passes an import on, or refuses its key under the field where it can be changed. */
export function useFreeKey(): (imported: Imported) => Promise<Imported> {
  const { api } = useTenant();
  return async (imported) => {
    const { taken: message } = await api("GET /connect/key", { key: imported.contract.key }).send();
    if (message === null) return imported;
    throw new ApiError({ status: 409, code: "already_exists", detail: message, issues: [{ path: "/key", message }] });
  };
}
