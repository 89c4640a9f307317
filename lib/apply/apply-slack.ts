import { openSecrets, type SlackSection, sealSecrets } from "@/lib/notify/slack/app";
import { countDueMessages } from "@/lib/notify/slack/changes";
import { forgetUsers } from "@/lib/notify/slack/links";
import { plural } from "@/lib/platform/words";
import { requireOwner } from "./apply-single-sign-on";
import { type Applying, isSame, noteChange, noteFault, noteRemoval, noteWarning } from "./applying";

async function removeSlack(applying: Applying): Promise<void> {
  const { tx, member } = applying;
  requireOwner(applying, "the Slack app");
  const due = await countDueMessages(tx);
  if (due > 0)
    noteWarning(applying, "/slack", `Values may stay in ${plural(due, "message")} that Slack has yet to update.`);
  await forgetUsers(tx, { kind: "member", name: member.email });
  await tx.slackCode.deleteMany();
  await tx.slackApp.deleteMany();
  noteRemoval(applying, "slack", "slack");
}

export async function applySlack(applying: Applying, section: SlackSection): Promise<void> {
  const { tx, keyring } = applying;
  const app = await tx.slackApp.findFirst();
  if (section.removed) return app ? removeSlack(applying) : undefined;
  const stored = app && openSecrets(keyring, app);
  const { values, bot_token = stored?.bot_token, signing_secret = stored?.signing_secret } = section;
  if (!bot_token && !signing_secret)
    return noteWarning(
      applying,
      "/slack",
      'No secrets are stored, so Slack is left out. Give "bot_token" and "signing_secret".',
    );
  if (!bot_token || !signing_secret)
    return noteFault(
      applying,
      `/slack/${bot_token ? "signing_secret" : "bot_token"}`,
      "Required, since none is stored.",
    );
  const secrets = { bot_token, signing_secret };
  if (isSame([stored, app?.showsValues ?? null], [secrets, values])) return;

  requireOwner(applying, "the Slack app");
  const hasNewToken = bot_token !== stored?.bot_token;
  const data = {
    secret: sealSecrets(keyring, tx.tenantId, secrets),
    showsValues: values,
    ...(hasNewToken && { isChecked: false, fault: null }),
  };
  await (app ? tx.slackApp.updateMany({ data }) : tx.slackApp.create({ data }));
  // What the old token could not send is tried at once.
  if (hasNewToken) await tx.slackUser.updateMany({ data: { readyAt: null, failures: 0 } });
  await tx.enqueue("notify");
  noteChange(applying, "slack", "slack", app !== null, { values, new_secrets: !isSame(stored, secrets) });
}
