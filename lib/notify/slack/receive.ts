import { createHmac, timingSafeEqual } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { Problem } from "@/lib/platform/errors";
import { secondsAfter } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import { openSecrets, type SlackAppRow } from "./app";
import { redeemCode } from "./links";
import { press, pressSchema } from "./press";
import { respond } from "./web-api";
import { workspaceOf } from "./workspace";

export type SlackRequest = { id: string; slug: string; body: Buffer; timestamp: string; signature: string };

const FRESH_SECONDS = 5 * 60;
/** Slack waits three seconds. What takes longer goes on after the answer. */
const ANSWER_WITHIN_MS = 2_000;

const slackId = z.string().regex(/^\w{1,100}$/);

const commandSchema = z.object({
  team_id: slackId,
  user_id: slackId,
  user_name: z
    .string()
    .regex(/^\P{Cc}{1,200}$/u)
    .optional()
    .catch(undefined),
  text: z.string().default(""),
});
const interactionSchema = pressSchema.extend({ team: z.object({ id: slackId }), user: z.object({ id: slackId }) });
const answerableSchema = z.object({ response_url: z.string() });

/** A command is a form, and a press is JSON in a form's `payload`. */
function contentOf(body: Buffer): unknown {
  const form = Object.fromEntries(new URLSearchParams(body.toString()));
  try {
    return form.payload === undefined ? form : JSON.parse(form.payload);
  } catch {
    return null;
  }
}

function isSigned({ body, timestamp, signature }: SlackRequest, secret: string): boolean {
  const expected = Buffer.from(
    `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:`).update(body).digest("hex")}`,
  );
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/** Refuses unless the tenant's Slack app made this request, just now, and it has not come before. */
async function verify({ database, keyring }: Services, request: SlackRequest): Promise<SlackAppRow> {
  const tenant = await database.unsafe.tenant.findUnique({ where: { slug: request.slug } });
  const app = tenant && (await database.forTenant(tenant.id).slackApp.findFirst());
  const secret = app && openSecrets(keyring, app)?.signing_secret;
  if (!app || !secret || !isSigned(request, secret)) {
    const cure = "An owner should check that Slack is set up in the console, with this app's signing secret.";
    throw new Problem("unauthenticated", `The request's signature is wrong. ${cure}`);
  }
  const signedAt = new Date(Number(request.timestamp) * 1000);
  if (!(Math.abs(Date.now() - signedAt.getTime()) <= FRESH_SECONDS * 1000)) {
    const cure = "Try again. If it keeps happening, the operator should check the server's clock.";
    throw new Problem("unauthenticated", `The request was not signed within the last five minutes. ${cure}`);
  }
  const data = { signature: request.signature, expiresAt: secondsAfter(signedAt, 2 * FRESH_SECONDS) };
  const { count } = await database.forTenant(app.tenantId).slackRequest.createMany({ data, skipDuplicates: true });
  if (count === 0) throw new Problem("already_exists", "This request has come before, and counts only once.");
  return app;
}

/** Gives what to tell the person, if the message will not show it. */
async function act(services: Services, app: SlackAppRow, requestId: string, content: unknown): Promise<string | null> {
  const scope = await services.database.freshScope(app.tenantId);
  async function requireWorkspace(teamId: string): Promise<void> {
    const workspace = await workspaceOf(services, scope.db, app);
    if (!workspace.ok) throw new Problem("unavailable", workspace.fault);
    if (workspace.answer !== teamId)
      throw new Problem("forbidden", "This is not the Slack workspace that the tenant is connected to.");
  }
  const command = commandSchema.safeParse(content).data;
  if (command) {
    await requireWorkspace(command.team_id);
    const user = { id: command.user_id, name: command.user_name ?? command.user_id };
    return redeemCode({ ...services, ...scope }, user, command.text);
  }
  const interaction = interactionSchema.safeParse(content).data;
  if (!interaction) throw new Problem("invalid_input", "This is neither the command nor a button of Countersign.");
  await requireWorkspace(interaction.team.id);
  await press(services, { tenantId: app.tenantId, userId: interaction.user.id, requestId }, interaction);
  return null;
}

/** Anyone can send a request that fails its check, so only a few of them may cause a call to Slack. */
function mayExplain({ allowances }: Services): boolean {
  try {
    allowances.slackRefusals.take("");
    return true;
  } catch {
    return false;
  }
}

/** Handles a command or a press, and tells the person why if nothing came of it. */
export async function receive(services: Services, request: SlackRequest): Promise<void> {
  const { log } = services;
  const content = contentOf(request.body);
  // Slack checks a command's certificate with this.
  if (z.object({ ssl_check: z.literal("1") }).safeParse(content).success) return;
  const tell = async (sentence: string | null): Promise<void> => {
    if (sentence) await respond(services, answerableSchema.safeParse(content).data?.response_url, sentence);
  };
  const whyNot = (err: unknown): string => {
    if (err instanceof Problem) return `Nothing was done. ${err.message}`;
    log.error({ request_id: request.id, err }, "A request from Slack had an error");
    return "The gateway had an error. See in the console whether this counted.";
  };
  const inTime = (work: Promise<void>): Promise<void> =>
    Promise.race([work, delay(ANSWER_WITHIN_MS, undefined, { ref: false })]);

  const app = await verify(services, request).catch(async (error: unknown) => {
    if (mayExplain(services)) await inTime(tell(whyNot(error)));
    throw error;
  });
  await inTime(act(services, app, request.id, content).catch(whyNot).then(tell));
}
