import { ApiError } from "@/components/api/client";
import type { TenantApi } from "@/components/api/routes";
import type { ConfigChange } from "@/lib/apply/applying";
import { wrongFileFaults } from "@/lib/apply/wrong-file";
import { type LocatedIssue, parseSource } from "@/lib/contract/schema/source";
import type { JsonObject } from "@/lib/platform/json";
import { DEFAULT_LIMITS } from "@/lib/platform/limits";

export type Outcome = { changes: ConfigChange[]; warnings: LocatedIssue[] } | { faults: LocatedIssue[] };

/** Applies YAML or JSON as the command would, and finds the line of each fault. */
export async function submitText(api: TenantApi, text: string, dryRun: boolean): Promise<Outcome> {
  const parsed = parseSource(text, DEFAULT_LIMITS);
  if (!parsed.ok) return { faults: parsed.issues };
  const { value, locate } = parsed.value;
  const faults = locate(wrongFileFaults(value));
  if (faults.length > 0) return { faults };
  try {
    const { changes, warnings } = await api("POST /apply", { dry_run: dryRun ? "true" : null }).send(
      value as JsonObject,
    );
    return { changes, warnings: locate(warnings) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.issues.length === 0) throw error;
    return { faults: locate(error.issues) };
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
