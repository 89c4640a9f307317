import type { RawRecord } from "@/lib/calls/app-reader";
import { buildProbe, findMarked } from "@/lib/connectors/http/probe";
import type { Target } from "@/lib/contract/catalog";
import { Problem } from "@/lib/platform/errors";
import type { Work } from "./work";

/** What it takes to look for a write. */
export type Sought = Pick<Work, "reader" | "resource" | "operation" | "target" | "marker">;

/** What a read of the App showed. */
export type Sight =
  | { kind: "record"; record: RawRecord }
  | { kind: "absent" }
  /** The Contract gives no way to look. */
  | { kind: "blind" }
  | { kind: "error"; problem: Problem };

async function look(read: () => Promise<Sight>): Promise<Sight> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.code === "not_found" ? { kind: "absent" } : { kind: "error", problem: error };
  }
}

export function lookAtRecord({ reader, resource }: Pick<Work, "reader" | "resource">, target: Target): Promise<Sight> {
  return look(async () => {
    const record = target.id === null && resource.idParams.length > 0 ? null : await reader.record(resource, target);
    return record ? { kind: "record", record } : { kind: "blind" };
  });
}

export function probeOf({ resource, operation, target, marker }: Sought): ReturnType<typeof buildProbe> {
  return buildProbe(resource, operation, target, marker);
}

export function lookForMarker(work: Sought): Promise<Sight> {
  const { reader, resource, operation, marker } = work;
  const probe = probeOf(work);
  if (!probe) return Promise.resolve({ kind: "blind" });
  return look(async () => {
    const answer = await reader.fetch(resource, operation, probe.request).catch((error) => {
      // A 404 means "no such marker" only where the marker is part of the path. Elsewhere the probe itself is broken.
      const isBroken = error instanceof Problem && error.code === "not_found" && !probe.request.path.includes(marker);
      throw isBroken ? new Problem("app_rejected", "The App answered the probe with 404.") : error;
    });
    const raw = findMarked(resource, operation, answer, marker);
    return raw ? { kind: "record", record: { raw, etag: null } } : { kind: "absent" };
  });
}

/** The marker, where there is one, says more than the record's values do. */
export function lookForTraces(work: Sought): Promise<Sight> {
  return probeOf(work) ? lookForMarker(work) : lookAtRecord(work, work.target);
}
