import type { Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { secondsAfter } from "@/lib/platform/time";
import type { NoticeEvent } from "./subscription";

export type NoticeRow = Prisma.NoticeGetPayload<object>;

/** "owner" is whoever can put a Connection right, or change a rule. */
export type Audience = "approvers" | "principal" | "owner";

/** One thing to tell of. It holds no value of any record. */
export type Item = {
  event: NoticeEvent | "invitation" | "password_reset" | "test";
  at: string;
  audience?: Audience;
  plan_id?: string;
  step?: number;
  connection?: string;
  rule?: string;
  /** The App whose tools are paused, and their names. */
  app?: string;
  tools?: string[];
  principal?: string;
  customer?: string | null;
};

/** How one attempt went. "retry" is a failure that may pass. */
export type Outcome = { status: "sent" | "skipped" | "failed" | "retry"; result: string; waitSeconds?: number };

export type NewNotice = Pick<NoticeRow, "channel" | "recipient"> & { items: Item[]; secret?: string };

const KEPT_SECONDS = 30 * 24 * 60 * 60;

export function itemsOf(notice: NoticeRow): [Item, ...Item[]] {
  return notice.items as [Item, ...Item[]];
}

export async function createNotices(tx: Tx, notices: readonly NewNotice[]): Promise<void> {
  if (notices.length === 0) return;
  const now = new Date();
  const times = { createdAt: now, dueAt: now, expiresAt: secondsAfter(now, KEPT_SECONDS) };
  await tx.notice.createMany({ data: notices.map((notice) => ({ ...notice, ...times })) });
  await tx.enqueue("notify");
}
