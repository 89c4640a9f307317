import { z } from "zod";
import type { Prisma, TenantRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import type { JsonObject } from "@/lib/platform/json";
import type { Keyring } from "@/lib/platform/keyring";

export type SlackAppRow = Prisma.SlackAppGetPayload<object>;
export type SlackSecrets = { bot_token: string; signing_secret: string };

export const slackSchema = z.strictObject({
  bot_token: z
    .string()
    .trim()
    .regex(/^xoxb-[\w-]{1,250}$/, 'Must be the Bot User OAuth Token, which starts with "xoxb-".')
    .optional()
    .describe("Left out: the stored one is kept."),
  signing_secret: z
    .string()
    .trim()
    .regex(/^(?!xox)[!-~]{16,200}$/, "Must be the Signing Secret from the app's Basic Information.")
    .optional()
    .describe("Left out: the stored one is kept."),
  values: z.boolean().default(true).describe("False: no message holds a record's values, or can decide a Plan."),
  removed: z.boolean().optional().describe("True: forget the secrets and every member's link."),
});
export type SlackSection = z.output<typeof slackSchema>;

export function sealSecrets(keyring: Keyring, tenantId: string, secrets: SlackSecrets): string {
  return keyring.seal("credential", JSON.stringify(secrets), `slack ${tenantId}`);
}

/** Null where they are under another master secret. */
export function openSecrets(keyring: Keyring, { tenantId, secret }: SlackAppRow): SlackSecrets | null {
  return JSON.parse(keyring.open("credential", secret, `slack ${tenantId}`) ?? "null");
}

/** The `slack` section without its secrets. Applying it changes nothing. */
export async function loadSlackSection(db: Tables): Promise<SlackSection | undefined> {
  const app = await db.slackApp.findFirst();
  return app ? { values: app.showsValues } : undefined;
}

/** Each tenant has its own, since a workspace gives a command to one app alone. Slack allows 32 characters. */
export function commandOf({ id, slug }: TenantRow): string {
  const command = `/countersign-${slug}`;
  return command.length <= 32 ? command : `${command.slice(0, 27)}-${id.slice(-4)}`;
}

/** What Slack makes the app from. It asks to read nothing. */
export function manifestOf(publicUrl: string, tenant: TenantRow): JsonObject {
  const url = `${publicUrl}/api/slack/${tenant.slug}`;
  return {
    display_information: { name: "Countersign", description: "Review what AI agents propose." },
    features: {
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      bot_user: { display_name: "countersign" },
      slash_commands: [
        {
          command: commandOf(tenant),
          url,
          description: "Link your Slack account",
          usage_hint: "code from the console",
        },
      ],
    },
    oauth_config: { scopes: { bot: ["chat:write", "commands"] } },
    settings: { interactivity: { is_enabled: true, request_url: url }, token_rotation_enabled: false },
  };
}
