import { z } from "zod";
import type { Services } from "@/lib/services";
import type { WireResult } from "@/lib/upstream/transport";
import { openSecrets, type SlackAppRow } from "./app";
import { escapeForSlack, paragraph, richText, type Span, span } from "./blocks";

const name = z.string().regex(/^[\w.]{1,100}$/);

const ANSWERS = {
  "auth.test": z.object({
    team_id: name,
    team: z
      .string()
      .max(500)
      .regex(/^\P{Cc}*$/u)
      .catch(""),
  }),
  "chat.postMessage": z.object({ channel: name, ts: name }),
  "chat.update": z.object({}),
};
type Method = keyof typeof ANSWERS;

const statusSchema = z.object({ ok: z.boolean(), error: name.optional() });

/** `error` is Slack's own code, if it gave one. `waitSeconds` is set where it asked for a pause. */
export type Failure = { ok: false; fault: string; error?: string; waitSeconds?: number };
export type Called<Answer> = { ok: true; answer: Answer } | Failure;

const LONGEST_PAUSE_SECONDS = 3_600;
const BAD_TOKEN = ["invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"];

function post({ upstream }: Services, url: URL, body: object, token?: string): Promise<WireResult> {
  return upstream.transport.send({
    origin: url.origin,
    path: url.pathname + url.search,
    method: "POST",
    headers: {
      "content-type": "application/json; charset=utf-8",
      "user-agent": "Countersign",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
    write: true,
    timeoutMs: 15_000,
    maxBytes: 1024 * 1024,
  });
}

function parsed(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return null;
  }
}

function refusal(error: string): Failure {
  if (BAD_TOKEN.includes(error))
    return { ok: false, error, fault: `Slack refused the bot token (${error}). An owner can enter a new one.` };
  const cure = error === "missing_scope" ? " An owner must install the app again from its manifest." : "";
  return { ok: false, error, fault: `Slack answered ${error}.${cure}` };
}

/** Slack reports most errors with the status 200. */
export async function callSlack<Name extends Method>(
  services: Services,
  app: SlackAppRow,
  method: Name,
  body: object,
): Promise<Called<z.output<(typeof ANSWERS)[Name]>>> {
  const token = openSecrets(services.keyring, app)?.bot_token;
  if (!token) return { ok: false, fault: "The bot token is under another master secret. An owner can enter it again." };
  const sent = await post(services, new URL(`${services.config.slackApiUrl}/${method}`), body, token);
  if (!sent.ok) {
    const blocked = "Slack's address is blocked. The operator can open it in COUNTERSIGN_EGRESS_ALLOW.";
    return { ok: false, fault: sent.fault === "blocked" ? blocked : `Slack could not be reached (${sent.code}).` };
  }
  const { status, headers } = sent.answer;
  if (status === 429) {
    const waitSeconds = Math.min(Math.max(Number(headers["retry-after"]) || 0, 1), LONGEST_PAUSE_SECONDS);
    return { ok: false, fault: "Slack asked for a pause.", waitSeconds };
  }
  const json = parsed(sent.answer.body);
  const { ok, error } = statusSchema.safeParse(json).data ?? {};
  const answer = ANSWERS[method].safeParse(json).data as z.output<(typeof ANSWERS)[Name]> | undefined;
  if (ok && answer) return { ok: true, answer };
  return error ? refusal(error) : { ok: false, fault: `Slack answered ${status}, and not as its API does.` };
}

/** Slack makes no link of a bare address in rich text. Only a page of the console, at the end, becomes one. */
function withLink({ config }: Services, sentence: string): Span[] {
  const url = sentence.slice(sentence.lastIndexOf(" ") + 1);
  if (!url.startsWith(`${config.publicUrl}/t/`)) return [span(sentence)];
  return [span(sentence.slice(0, -url.length)), { type: "link", url, text: url }];
}

/** Answers a press or a command, for that person's eyes alone. Anyone can claim an address, so it must be Slack's. */
export async function respond(services: Services, responseUrl: string | undefined, sentence: string): Promise<void> {
  const { protocol, host } = new URL(services.config.slackApiUrl);
  const url = responseUrl && URL.canParse(responseUrl) ? new URL(responseUrl) : null;
  if (url?.protocol !== protocol || ![host, `hooks.${host}`].includes(url.host)) return;
  const sent = await post(services, url, {
    response_type: "ephemeral",
    replace_original: false,
    text: escapeForSlack(sentence),
    blocks: richText(paragraph([withLink(services, sentence)])),
  });
  if (!sent.ok || sent.answer.status !== 200) services.log.warn("A person could not be answered in Slack");
}
