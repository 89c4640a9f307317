import { GATEWAY } from "@/lib/audit/event";
import type { TenantDb } from "@/lib/platform/database/tenant";
import type { Services } from "@/lib/services";
import type { SlackAppRow } from "./app";
import { forgetUsers } from "./links";
import { type Called, callSlack } from "./web-api";

/** Asks Slack whose token it is. Links that were made in another workspace end. */
export async function checkToken(services: Services, db: TenantDb, app: SlackAppRow): Promise<Called<string>> {
  const called = await callSlack(services, app, "auth.test", {});
  // An owner may have entered another token meanwhile.
  const where = { secret: app.secret };
  if (!called.ok) {
    await db.slackApp.updateMany({ where, data: { fault: called.fault } });
    return called;
  }
  const { team_id: teamId, team: teamName } = called.answer;
  return db.transaction(async (tx) => {
    if (await tx.slackApp.findFirst({ where: { ...where, teamId: { not: teamId } } })) await forgetUsers(tx, GATEWAY);
    const { count } = await tx.slackApp.updateMany({ where, data: { teamId, teamName, isChecked: true, fault: null } });
    return count > 0 ? { ok: true, answer: teamId } : { ok: false, fault: "The bot token has just been changed." };
  });
}

/** The id of the app's workspace. `apply` cannot ask for it, since no transaction waits for the network. */
export async function workspaceOf(services: Services, db: TenantDb, app: SlackAppRow): Promise<Called<string>> {
  return app.isChecked && app.teamId ? { ok: true, answer: app.teamId } : checkToken(services, db, app);
}
