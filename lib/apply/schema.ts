import { z } from "zod";
import { attributesSchema } from "@/lib/access/member";
import type { Permission } from "@/lib/access/permissions";
import { statementSchema } from "@/lib/access/policy";
import { providersSchema } from "@/lib/access/sso/provider";
import { settingsSchema } from "@/lib/bindings/connection";
import { manifestSchema } from "@/lib/bindings/manifest";
import { contractSchema } from "@/lib/contract/schema/contract";
import { slackSchema } from "@/lib/notify/slack/app";
import { subscriptionsSchema } from "@/lib/notify/subscription";
import { ruleSchema } from "@/lib/plans/rules/rule";
import { Scope } from "@/lib/platform/database/rows";
import { emailSchema, nameSchema, text } from "@/lib/platform/schemas";
import { retentionSchema } from "@/lib/retention/setting";
import { secretChangesSchema, secretSchema } from "@/lib/upstream/secret";

const disabled = z.boolean().default(false);
const permission = z
  .string()
  .regex(/^[\w*.:-]{1,200}$/, 'Must be a permission such as "notes.note.read" or "notes.*".');

/** The sections whose entries each replace the one of their name. `key` lists the keys that make that name. */
export const NAMED_SECTIONS = {
  apps: { key: ["key"], entry: contractSchema },
  customers: {
    key: ["key"],
    entry: z.strictObject({ key: nameSchema, name: text(200).optional(), attributes: attributesSchema.default({}) }),
  },
  connections: {
    key: ["name"],
    entry: settingsSchema.extend({
      name: nameSchema,
      app: z.string(),
      customer: nameSchema.nullish().describe("No other customer's Run can be admitted to it."),
      secret: secretSchema.nullish().describe("Left out: the stored one is kept. Null: there is none."),
      secret_changes: secretChangesSchema.optional(),
      disabled,
    }),
  },
  roles: { key: ["name"], entry: z.strictObject({ name: nameSchema, permissions: z.array(permission) }) },
  members: {
    key: ["email"],
    entry: z.strictObject({
      email: emailSchema,
      roles: z.array(nameSchema).default([]),
      customers: z.array(nameSchema).default([]).describe("Limits the member to these customers' work."),
      attributes: attributesSchema.default({}),
    }),
  },
  policies: { key: ["name"], entry: z.strictObject({ name: nameSchema, statements: z.array(statementSchema) }) },
  agents: {
    key: ["name"],
    entry: manifestSchema.extend({
      name: nameSchema,
      disabled,
      keep_contracts: z
        .union([z.boolean(), z.array(nameSchema)], { error: "Must be true, false, or a list of Apps' keys." })
        .optional()
        .describe("True: stay on the Contract revisions that are deployed. A list: only for these Apps."),
    }),
  },
  assignments: {
    key: ["key", "scope", "owner"],
    entry: z.strictObject({
      key: nameSchema,
      scope: z.enum(Scope),
      owner: text(254).nullish().describe("A customer's key or a member's email. None for the tenant."),
      crn: text(300).optional().describe("A Connection's name or CRN."),
      revoked: z.boolean().default(false),
    }),
  },
} as const;

/** The sections that are replaced as a whole. */
export const WHOLE_SECTIONS = {
  rules: z.array(ruleSchema),
  notifications: subscriptionsSchema,
  slack: slackSchema,
  single_sign_on: providersSchema,
  require_single_sign_on: z.boolean().describe("True: no password opens the tenant, and idle members' tokens pause."),
  retention: retentionSchema,
} as const;

/** What any entry may have besides its own keys. */
export const entryVersionSchema = text(100)
  .nullish()
  .describe("The version that was read. If the entry has changed since, nothing is applied. Null: it must be new.");

export const sectionVersionsSchema = z
  .strictObject(Object.fromEntries(Object.keys(WHOLE_SECTIONS).map((name) => [name, text(100).optional()])))
  .describe("The version that was read of each section that is replaced as a whole.");

export type NamedSection = keyof typeof NAMED_SECTIONS;
export type WholeSection = keyof typeof WHOLE_SECTIONS;
export type Section = NamedSection | WholeSection;

export type EntryOf<Name extends NamedSection> = z.output<(typeof NAMED_SECTIONS)[Name]["entry"]>;
type KeyOf<Name extends NamedSection> = (typeof NAMED_SECTIONS)[Name]["key"][number] & keyof EntryOf<Name>;

/** An entry and its place in the document. A removal has only its name. */
export type Located<Name extends NamedSection> = { path: string; version?: string | null } & (
  | { removed: false; entry: EntryOf<Name> }
  | { removed: true; entry: Pick<EntryOf<Name>, KeyOf<Name>> }
);

export type Configuration = { [Name in NamedSection]?: Located<Name>[] } & {
  [Name in WholeSection]?: z.output<(typeof WHOLE_SECTIONS)[Name]>;
} & { versions?: Partial<Record<WholeSection, string>> };

/** The owner of an Assignment as it is stored: an address in lower case, and empty for the tenant. */
export function ownerOf({ scope, owner }: { scope?: unknown; owner?: unknown }): string {
  const given = String(owner ?? "").trim();
  return scope === "principal" ? given.toLowerCase() : given;
}

export function nameOf(section: NamedSection, entry: Record<string, unknown>): string {
  return NAMED_SECTIONS[section].key.map((key) => (key === "owner" ? ownerOf(entry) : entry[key])).join(" ");
}

export function permissionFor(section: string): Permission {
  return ["members", "roles", "slack", "single_sign_on", "require_single_sign_on"].includes(section)
    ? "members.manage"
    : "config.apply";
}

/** A removal needs only the entry's name. Its other keys may stay, whatever they hold. */
export function removalSchema(section: NamedSection): z.ZodObject {
  const { key, entry } = NAMED_SECTIONS[section];
  const shape = Object.entries<z.ZodType>(entry.shape).map(([name, schema]) => [
    name,
    key.some((each) => each === name) ? schema : z.unknown().optional(),
  ]);
  return z.strictObject(Object.fromEntries(shape));
}

function publishedEntry(section: NamedSection): z.ZodType {
  const version = entryVersionSchema;
  const kept = (NAMED_SECTIONS[section].entry as z.ZodObject).extend({ removed: z.literal(false).optional(), version });
  return z.union([kept, removalSchema(section).extend({ removed: z.literal(true), version })]);
}

/** For editors and API documents. `checkConfiguration` checks the same, with better messages than a union gives. */
export const configurationSchema = z
  .strictObject({
    ...Object.fromEntries(
      Object.keys(NAMED_SECTIONS).map((name) => [name, z.array(publishedEntry(name as NamedSection))]),
    ),
    ...WHOLE_SECTIONS,
    versions: sectionVersionsSchema,
  })
  .partial();
