import { createTransport } from "nodemailer11";
import { type ForwardProxies, proxyFor } from "@/lib/platform/proxies";
import { composeMail } from "./compose-mail";
import type { NoticeRow, Outcome } from "./notice";
import type { Telling } from "./words";

type MailError = { code?: string; responseCode?: number };

const TIMEOUTS = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 20_000 };

/** Mail goes through a tunnel, as HTTPS does. The mail library makes none through a SOCKS proxy. */
function tunnelTo(smtpUrl: string, proxies: ForwardProxies): string | undefined {
  const { protocol, hostname, port } = new URL(smtpUrl);
  const proxy = proxyFor(proxies, `https://${hostname}:${port || (protocol === "smtps:" ? 465 : 587)}`);
  return proxy && /^https?:/i.test(proxy) ? proxy : undefined;
}

/** The server's own words are left out: they are the operator's to read, and a tenant's members see this. */
function failureOf({ code = "error", responseCode }: MailError, isProxied: boolean): Outcome {
  if (!responseCode) {
    const cure = isProxied ? " The proxy must allow a tunnel to it, or the operator can list it in NO_PROXY." : "";
    return { status: "retry", result: `The mail server could not be reached (${code}).${cure}` };
  }
  if (code === "EAUTH") return { status: "retry", result: "The mail server refused the sign-in in SMTP_URL." };
  return { status: responseCode >= 500 ? "failed" : "retry", result: `The mail server answered ${responseCode}.` };
}

export async function sendMail(telling: Telling, notice: NoticeRow): Promise<Outcome> {
  const { smtpUrl, mailFrom, publicUrl, forwardProxies } = telling.config;
  if (!smtpUrl) return { status: "skipped", result: "This server sends no mail. The operator can set SMTP_URL." };
  const mail = await composeMail(telling, notice);
  if (!mail) return { status: "skipped", result: "Nothing in it concerned this member any more." };
  const { hostname } = new URL(publicUrl);
  const proxy = tunnelTo(smtpUrl, forwardProxies);
  try {
    await createTransport({ url: smtpUrl, proxy, ...TIMEOUTS }).sendMail({
      ...mail,
      from: mailFrom ?? {
        name: "Countersign",
        address: `countersign@${/[a-z]$/.test(hostname) ? hostname : "localhost"}`,
      },
      to: { name: "", address: notice.recipient },
      // The same on each attempt, so that a mailbox can drop a repeat.
      messageId: `<${notice.id}@${hostname}>`,
      headers: { "Auto-Submitted": "auto-generated" },
    });
    return { status: "sent", result: "The mail server accepted it." };
  } catch (err) {
    telling.log.warn({ notice: notice.id, cause: String(err) }, "A mail could not be sent");
    return failureOf(err as MailError, proxy !== undefined);
  }
}
