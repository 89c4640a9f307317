import { loadMember, type Member } from "@/lib/access/member";
import { viewerOf } from "@/lib/plans/visibility";
import { concerns, type Topic, topicsOf } from "./audience";
import { itemsOf, type NoticeRow } from "./notice";
import { headline, linkTo, oneLine, outline, type Telling } from "./words";

/** Plain text only, so that nothing in it is ever read as markup. */
export type Mail = { subject: string; text: string };

const MOST_LISTED = 20;

/** Only for a reader who may read the records, and who has shown that the address is theirs by signing in. */
async function recordsOf({ db }: Telling, reader: Member, { item, plan }: Topic): Promise<string> {
  if (!plan || !reader.accountId || !viewerOf(reader, plan).seesAll) return "";
  const steps = await db.step.findMany({
    where: { planId: plan.id, index: item.step, status: { not: "excluded" }, targetLabel: { not: null } },
    select: { targetLabel: true },
    orderBy: { index: "asc" },
    take: 4,
  });
  const labels = steps.map(({ targetLabel }, at) => (at < 3 ? `"${oneLine(targetLabel ?? "", 60)}"` : "…"));
  return labels.length > 0 ? `: ${labels.join(", ")}` : "";
}

async function digest(telling: Telling, reader: Member, topics: readonly [Topic, ...Topic[]]): Promise<Mail> {
  const { config, tenant } = telling;
  const parts: string[] = [];
  for (const topic of topics.slice(0, MOST_LISTED)) {
    const what = (await outline(telling, topic)) + (await recordsOf(telling, reader, topic));
    parts.push(`${headline(topic)}.\n${what}\n${linkTo(telling, topic)}`);
  }
  if (topics.length > MOST_LISTED)
    parts.push(`And ${topics.length - MOST_LISTED} more:\n${config.publicUrl}/t/${tenant.slug}/plans`);
  const allAwait = topics.every(({ item }) => item.event === "plan.awaiting");
  const several = allAwait ? `${topics.length} Plans await review` : `${topics.length} updates`;
  return { subject: topics.length === 1 ? headline(topics[0]) : several, text: parts.join("\n\n") };
}

function invitation(tenant: string, url: string): Mail {
  const text = `You are invited to ${tenant} on Countersign, where people review what AI agents propose.`;
  return { subject: "You are invited", text: `${text}\n\n${url}\n\nThe link works once, for 7 days.` };
}

function reset(url: string): Mail {
  const after = "The link works once, for 2 hours. If you did not ask for it, do nothing: your password stays.";
  return { subject: "Reset your password", text: `Choose a new password for Countersign:\n\n${url}\n\n${after}` };
}

/** The mail as its reader may see it now, or null when nothing in it concerns them any more. */
export async function composeMail(telling: Telling, notice: NoticeRow): Promise<Mail | null> {
  const reader = await loadMember(telling.db, { email: notice.recipient });
  if (!reader) return null;
  const items = itemsOf(notice);
  const tenant = oneLine(telling.tenant.name, 60);
  const link = notice.secret && telling.keyring.open("credential", notice.secret, notice.recipient);
  if (items[0].event === "password_reset") return link ? reset(link) : null;
  const signed = ({ subject, text }: Mail): Mail => ({ subject: `[${tenant}] ${subject}`, text });
  if (items[0].event === "invitation") return link ? signed(invitation(tenant, link)) : null;
  const topics = await topicsOf(telling.db, items);
  const [first, ...rest] = topics.filter((topic) => topic.item.event === "test" || concerns(reader, topic));
  return first ? signed(await digest(telling, reader, [first, ...rest])) : null;
}
