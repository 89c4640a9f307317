import type { z } from "zod";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { noticeViewSchema } from "./history";

export const linkMailSchema = noticeViewSchema.pick({ status: true, result: true });

/** The newest mail with an invitation or a reset link, for those who manage members and may see no other notice. */
export async function showLinkMail(db: Tables, recipient: string): Promise<z.output<typeof linkMailSchema>> {
  const OR = ["invitation", "password_reset"].map((event) => ({ items: { array_contains: [{ event }] } }));
  const notice = await db.notice.findFirst({ where: { recipient, OR }, orderBy: { id: "desc" } });
  if (notice) return notice;
  throw new Problem("not_found", "No link has been mailed to this address in the last 30 days. Check the address.");
}
