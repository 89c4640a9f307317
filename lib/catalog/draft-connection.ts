import type { z } from "zod";
import { type Attributes, attributesSchema, type Member, type MemberContext } from "@/lib/access/member";
import { type Connection, settingsSchema } from "@/lib/bindings/connection";
import type { TemplateValues } from "@/lib/bindings/template";
import { addressIssue } from "@/lib/connectors/protocols";
import type { Protocol } from "@/lib/contract/catalog";
import { invalidInput, pointer } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { atMostMs } from "@/lib/platform/time";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import { secretSchema } from "@/lib/upstream/secret";

/** A Connection that does not exist yet. */
export const draftSchema = settingsSchema.extend({
  secret: secretSchema.nullable(),
  attributes: attributesSchema.optional().describe("Attributes that you gain, such as your name in the App."),
});
export type Draft = z.output<typeof draftSchema>;

/** A member's attributes with these added. None is changed: other Connections may take a person's name from it. */
export function withAttributes(member: Member, added: Attributes = {}): Attributes {
  const issues = Object.entries(added).flatMap(([name, value]) => {
    const held = own(member.attributes, name);
    const message = `Your ${name} is already "${held}", and other Apps may rely on it. Keep it, or use another attribute in the header.`;
    return held === undefined || String(held) === String(value) ? [] : [{ path: pointer("attributes", name), message }];
  });
  if (issues.length > 0) throw invalidInput(issues);
  return { ...added, ...member.attributes };
}

/** The draft as a Connection that is never stored, and the member as its caller. */
export function openDraft(
  { config, keyring, tenant, member }: MemberContext,
  protocol: Protocol,
  name: string,
  { secret, attributes, ...settings }: Draft,
): { connection: Connection; values: TemplateValues } {
  const issue = addressIssue(protocol, settings.base_url, settings.headers);
  if (issue) throw invalidInput([issue]);
  const longest = config.limits.answer_longest_ms;
  if ((settings.timeout_ms ?? 0) > longest) throw invalidInput([{ path: "/timeout_ms", message: atMostMs(longest) }]);
  if (secret?.type === "oauth2") {
    throw invalidInput([
      { path: "/secret/type", message: "OAuth can be tested only once the Connection exists. Skip the test." },
    ]);
  }
  // One for each member, so that trying again starts no further process or session.
  const id = `draft-${member.id}`;
  const sealedSecret = secret && sealSecret(keyring, { id, baseUrl: settings.base_url }, secret);
  return {
    connection: { id, tenantId: tenant.id, name, settings, sealedSecret },
    values: { principal: { ...member, attributes: withAttributes(member, attributes) }, customer: null },
  };
}
