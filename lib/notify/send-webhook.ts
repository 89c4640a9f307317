import { Webhook } from "standardwebhooks";
import { countSteps } from "@/lib/plans/lifecycle/transitions";
import { cureFor } from "@/lib/platform/certificates";
import { iso } from "@/lib/platform/time";
import type { Transport, WireResult } from "@/lib/upstream/transport";
import { isOutdated, type Topic, topicsOf } from "./audience";
import { itemsOf, type NoticeRow, type Outcome } from "./notice";
import { escapeForSlack } from "./slack/blocks";
import { openEndpoint } from "./stored-subscriptions";
import { headline, linkTo, oneLine, outline, type Telling } from "./words";

/** Nobody knows who reads a webhook, so it gets no value of any record, nor an agent's reason, which may quote one. */
async function standardBody(telling: Telling, topic: Topic): Promise<object> {
  const { item, plan } = topic;
  const url = linkTo(telling, topic);
  const about = plan && {
    id: plan.id,
    status: plan.status,
    approval: plan.approval,
    agent: plan.agent.name,
    principal: plan.principal.email,
    customer: plan.customer?.key ?? null,
    review_url: url,
    expires_at: iso(plan.expiresAt),
    counts: await countSteps(telling.db, plan.id),
  };
  const { step, connection, rule, app, tools } = item;
  const data = { tenant: telling.tenant.slug, url, plan: about, step, connection, rule, app, tools };
  return { type: item.event, timestamp: item.at, data };
}

async function slackBody(telling: Telling, topic: Topic): Promise<object> {
  const words = escapeForSlack(
    `[${oneLine(telling.tenant.name, 60)}] ${headline(topic)}.\n${await outline(telling, topic)}`,
  );
  const link = `<${linkTo(telling, topic)}|Open in Countersign>`;
  return {
    text: `${words}\n${link}`,
    blocks: [
      { type: "section", text: { type: "plain_text", text: words, emoji: false } },
      { type: "section", text: { type: "mrkdwn", text: link } },
    ],
  };
}

/** The answer's body is never kept: a webhook must not be a way to read what an address serves. */
function outcomeOf(sent: WireResult): Outcome {
  if (sent.ok) {
    const { status, headers } = sent.answer;
    const result = `It answered ${status}.`;
    if (status >= 200 && status < 300) return { status: "sent", result };
    return { status: status === 410 ? "failed" : "retry", result, waitSeconds: Number(headers["retry-after"]) || 0 };
  }
  if (sent.fault === "blocked")
    return {
      status: "failed",
      result: "The address is blocked. The operator can open it in COUNTERSIGN_EGRESS_ALLOW.",
    };
  if (sent.fault === "too_large") return { status: "failed", result: "Its answer was over 1 MB." };
  return {
    status: "retry",
    result:
      sent.fault === "timeout"
        ? "It gave no answer in time."
        : cureFor(sent.code, `It could not be reached (${sent.code}).`),
  };
}

export async function callWebhook(telling: Telling, transport: Transport, notice: NoticeRow): Promise<Outcome> {
  const row = await telling.db.subscription.findFirst({ where: { url: notice.recipient, format: notice.channel } });
  const [topic] = await topicsOf(telling.db, itemsOf(notice));
  if (!row || !topic) return { status: "skipped", result: "The webhook has been removed." };
  if (isOutdated(topic)) return { status: "skipped", result: "The Plan no longer awaited review." };
  const endpoint = openEndpoint(telling.keyring, row);
  if (!endpoint) return { status: "failed", result: "Its secret is under another master secret. Enter it again." };

  const body = JSON.stringify(await (notice.channel === "slack" ? slackBody : standardBody)(telling, topic));
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "user-agent": "Countersign",
    "webhook-id": notice.id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(endpoint.secret).sign(notice.id, now, body),
  };
  const { origin, pathname, search } = new URL(endpoint.url);
  const limits = { write: true, timeoutMs: 15_000, maxBytes: 1024 * 1024 };
  return outcomeOf(await transport.send({ origin, path: pathname + search, method: "POST", headers, body, ...limits }));
}
