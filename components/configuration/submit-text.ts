import { ApiError } from "@/components/api/client";
import type { TenantApi } from "@/components/api/routes";
import type { Applied, ConfigChange } from "@/lib/apply/applying";
import { wrongFileFaults } from "@/lib/apply/wrong-file";
import { type LocatedIssue, parseSource } from "@/lib/contract/schema/source";
import { withValueAt } from "@/lib/contract/values";
import type { JsonObject } from "@/lib/platform/json";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";

/** The version of each thing that a dry run would have replaced, and the hash of what would have followed. */
export type Seen = Pick<Applied, "versions" | "consequences">;

export type Outcome = { changes: ConfigChange[]; warnings: LocatedIssue[]; seen: Seen } | { faults: LocatedIssue[] };

/** Applies YAML or JSON over what its dry run has `seen`, or else makes that dry run. It finds the line of each fault. */
export async function submitText(api: TenantApi, text: string, seen?: Seen): Promise<Outcome> {
  const parsed = parseSource(text, DEFAULT_LIMITS);
  if (!parsed.ok) return { faults: parsed.issues };
  const { value, locate } = parsed.value;
  const faults = locate(wrongFileFaults(value));
  if (faults.length > 0) return { faults };
  try {
    const named = Object.entries(seen?.versions ?? {});
    const document = named.reduce((held, [at, version]) => withValueAt(held, at, version), value);
    const apply = api(
      "POST /apply",
      seen ? { consequences: seen.consequences } : { dry_run: "true", versions: "true" },
    );
    const { changes, warnings, versions, consequences } = await apply.send(document as JsonObject);
    return { changes, warnings: locate(warnings), seen: { versions, consequences } };
  } catch (error) {
    if (!(error instanceof ApiError) || error.issues.length === 0) throw error;
    const cure = seen && error.code === "conflict" ? " Make the dry run again, or export to see how it is now." : "";
    return { faults: locate(error.issues.map(({ path, message }) => ({ path, message: message + cure }))) };
  }
}

export async function readFile(file: File): Promise<string> {
  const limit = DEFAULT_LIMITS.document_bytes;
  if (file.size > limit) throw new Error(`${file.name} is over the limit of ${limit / 2 ** 20} MB. Split it.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}
