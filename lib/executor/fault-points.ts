/** The moments between a proposal and its record at which tests stop a server, in the order in which they come. */
export const FAULT_POINTS = [
  "plan_approved",
  "plan_claimed",
  "record_held",
  "stale_checked",
  "marked",
  "sent",
  "answer_kept",
  "read_back",
  "step_ended",
] as const;
export type FaultPoint = (typeof FAULT_POINTS)[number];

export type Reach = (point: FaultPoint, planId: string) => Promise<void> | void;
