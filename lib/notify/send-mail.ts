import { createTransport } from "nodemailer11";
import { composeMail } from "./compose-mail";
import type { NoticeRow, Outcome } from "./notice";
import type { Telling } from "./words";

const TIMEOUTS = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 20_000 };

/** The server's own words are left out: they are the operator's to read, and a tenant's members see this. */
function failureOf({ code = "error", responseCode }: { code?: string; responseCode?: number }): Outcome {
  if (!responseCode) return { status: "retry", result: `The mail server could not be reached (${code}).` };
  if (code === "EAUTH") return { status: "retry", result: "The mail server refused the sign-in in SMTP_URL." };
  return { status: responseCode >= 500 ? "failed" : "retry", result: `The mail server answered ${responseCode}.` };
}

export async function sendMail(telling: Telling, notice: NoticeRow): Promise<Outcome> {
  const { smtpUrl, mailFrom, publicUrl } = telling.config;
  if (!smtpUrl) return { status: "skipped", result: "This server sends no mail. The operator can set SMTP_URL." };
  const mail = await composeMail(telling, notice);
  if (!mail) return { status: "skipped", result: "Nothing in it concerned this member any more." };
  const { hostname } = new URL(publicUrl);
  try {
    await createTransport({ url: smtpUrl, ...TIMEOUTS }).sendMail({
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
    return failureOf(err as object);
  }
}
