import type { CallLog } from "@/lib/audit/call-log";
import type { Connectors } from "@/lib/connectors/protocols";
import type { Platform } from "@/lib/platform/platform";
import type { Upstream } from "@/lib/upstream/upstream";

/** What one running server has one of. */
export interface Services extends Platform {
  readonly upstream: Upstream;
  readonly connectors: Connectors;
  readonly callLog: CallLog;
  /** Aborts when the server begins to shut down. */
  readonly stopping: AbortSignal;
}
