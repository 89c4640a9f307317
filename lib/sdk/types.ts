/** In rising order of risk. */
export const EFFECTS = ["read-only", "idempotent", "reconcilable", "non-idempotent"] as const;
export type Effect = (typeof EFFECTS)[number];

export type JsonSchema = Readonly<Record<string, unknown>>;

/** For each operation of one binding, what it takes and gives. `countersign types` writes these. */
export type OperationTypes = Record<string, { arguments: object; result: unknown }>;
export type BindingTypes = Record<string, OperationTypes | undefined>;

declare const operations: unique symbol;

/** A CRN that tells the compiler which operations it has. */
export type Crn<Operations extends OperationTypes> = string & { readonly [operations]: Operations };
export type PlainCrn = string & { readonly [operations]?: never };

export type Resources<Bindings extends BindingTypes> = {
  readonly [Name in keyof Bindings]: Bindings[Name] extends OperationTypes ? Crn<Bindings[Name]> : string;
};

export interface WaitOptions {
  /** How long to wait for a write's Plan to end. Left out: until it does. Running out cancels nothing. */
  timeoutMs?: number;
  /** Stops the waiting, and likewise cancels nothing. */
  signal?: AbortSignal;
}

export interface InvokeOptions extends WaitOptions {
  /** Your own name for a write. Invoking it again gives the same Plan, and not a second one. */
  dedupeKey?: string;
  /** Why, for the person who reviews a write. */
  reason?: string;
  /** The id of your own Plan that still awaits review. It is cancelled for this write. */
  replaces?: string;
}

/** The records that a list gives for a filter or a search. */
export interface Where {
  filter?: Record<string, unknown>;
  search?: string;
}

export type Records = { ids: readonly string[] } | { where: Where };

export interface AggregateArguments extends Where {
  parent?: Record<string, string>;
  group_by?: string;
  sum?: readonly string[];
}

export interface Aggregate {
  /** A sum is a string where no number is exact. */
  groups: { value: unknown; label?: string; count: number; sums: Record<string, number | string> }[];
  scanned: number;
  complete: boolean;
  note?: string;
}

/** One of your own Steps that is proposed and not yet written. */
export interface PendingStep {
  plan_id: string;
  step: number;
  operation: string;
  id?: string;
  fields: string[];
}

export type Status = "pending" | "running" | "completed" | "failed" | "partial";

export interface Step {
  status: "pending" | "running" | "succeeded" | "failed" | "stale" | "unknown" | "skipped" | "excluded";
  operation: string;
  /** As it was sent, which is as a reviewer edited it. */
  input: Record<string, unknown> | null;
  changes: { field: string; before?: unknown; after?: unknown }[];
  result: unknown;
  /** Why digests stand for parts of its result. */
  result_cut?: string;
  error: { code: string; detail: string } | null;
  /** The fields that the App holds differently from what was approved, or with `outside_diff` that changed unasked. */
  mismatches: { field: string; expected: unknown; actual: unknown; outside_diff?: true }[];
  comment: string | null;
  /** Its input, result and other values are gone for good. */
  values_erased?: true;
}

export interface Plan {
  id: string;
  status: Status;
  approval: "awaiting" | "approved" | "rejected" | "expired" | "cancelled";
  review_url: string;
  expires_at: string;
  /** When values were last erased. */
  erased_at?: string;
  /** The Plan for which its agent cancelled it. */
  replaced_by?: string;
  counts: Partial<Record<Step["status"], number>>;
  /** What the agent should do now. */
  next: string;
  decisions: { verdict: "approve" | "reject"; comment: string | null }[];
  /** Of more than 25, only those that need attention. */
  steps: Step[];
}

/** An invoke that outlives its process. */
export interface Handle<Result = unknown> {
  readonly id: string;
  status(): Promise<Status>;
  /** Waits and answers as `invoke` does. */
  result(options?: WaitOptions): Promise<Result>;
  /** Withdraws a write that has not been sent. */
  cancel(): Promise<void>;
  /** Null for a read. */
  plan(): Promise<Plan | null>;
}

/** An operation as the Run's pinned catalog has it. */
export interface Signature {
  operation: string;
  description: string;
  effect: Effect;
  arguments: JsonSchema;
  result: JsonSchema;
}
