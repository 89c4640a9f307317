import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import type { MemberContext } from "@/lib/access/member";
import { applyWithin } from "@/lib/apply/apply";
import type { ConfigChange } from "@/lib/apply/applying";
import type { Configuration, EntryOf, Located } from "@/lib/apply/schema";
import { loadApp, readContract } from "@/lib/bindings/contracts";
import type { App } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem, pointer } from "@/lib/platform/errors";
import { nameSchema, text } from "@/lib/platform/schemas";
import { agentsUsing, findApp } from "./apps";
import { documentUrlSchema } from "./fetch-document";
import { crnsOfApp, type Grant, grantSchema, withGrant } from "./grant-operations";
import { contractJsonSchema } from "./revisions";
import { validContract } from "./valid-contract";

export const newRevisionSchema = z.strictObject({
  contract_json: contractJsonSchema,
  replaces: z.string().nullable().describe("The revision that the caller saw in use. Null for a new App."),
  source_url: documentUrlSchema.nullish().describe("Where to refresh it from. Left out: as before. Null: nowhere."),
  deploy: z
    .union([z.boolean(), z.array(nameSchema)], { error: "Must be true, false, or a list of agents' names." })
    .default(false)
    .describe("Also move these agents to this revision. True: all that use the App."),
  grant: grantSchema.optional(),
});

export const deploymentSchema = z.strictObject({
  agents: z.array(nameSchema).optional().describe("Left out: all that use the App."),
  revision: text(100).optional().describe("The revision that the caller saw in use."),
  grant: grantSchema.optional(),
});

function asEntry(entry: EntryOf<"apps">): Located<"apps">[] {
  return [{ path: "/contract_json", removed: false, entry }];
}

/** Moves the pin of this App, and of no other, and grants what is new. */
async function rolloutOf(
  db: Tables,
  { tenant }: MemberContext,
  app: App,
  chosen: boolean | readonly string[],
  grant: Grant | undefined,
): Promise<Configuration> {
  const users = await agentsUsing(db, app.key);
  const names = typeof chosen === "boolean" ? users.flatMap(({ name }) => (chosen ? name : [])) : chosen;
  const stranger = names.find((name) => !users.some((agent) => agent.name === name));
  if (stranger) throw new Problem("not_found", `No agent "${stranger}" uses this App. Its page lists those that do.`);
  const agents = users
    .filter(({ name }) => names.includes(name))
    .map(({ name, disabled, manifest, contracts }): Located<"agents"> => {
      const keep_contracts = Object.keys(contracts).filter((key) => key !== app.key);
      return { path: pointer("agents", name), removed: false, entry: { ...manifest, name, disabled, keep_contracts } };
    });
  return { agents, ...(grant && (await withGrant(db, await crnsOfApp(db, tenant.slug, app.key), app, grant))) };
}

/** Saves what was reviewed, and never fetches it again. A disabled App stays disabled. */
export function saveRevision(
  context: MemberContext,
  input: z.output<typeof newRevisionSchema>,
): Promise<ConfigChange[]> {
  const contract = validContract(input.contract_json, context.config.limits.document_nesting);
  const { key } = contract;
  return changeTenant(context.db, async (tx) => {
    const row = await tx.app.findFirst({ where: { key, removedAt: null } });
    if ((row?.revision ?? null) !== input.replaces) {
      throw new Problem("already_exists", `The App "${key}" has changed since you looked. Check the Contract again.`);
    }
    const rollout = await rolloutOf(tx, context, loadContract(contract), input.deploy, input.grant);
    const changes = await applyWithin(tx, context, {
      apps: asEntry({ ...contract, disabled: row?.disabled }),
      ...rollout,
    });
    const sourceUrl = input.source_url === undefined ? (row?.sourceUrl ?? null) : input.source_url;
    await tx.app.updateMany({ where: { key }, data: { sourceUrl } });
    return changes;
  });
}

export function setDisabled(context: MemberContext, key: string, disabled: boolean): Promise<ConfigChange[]> {
  return changeTenant(context.db, async (tx) => {
    const { id, revision } = await findApp(tx, key);
    return applyWithin(tx, context, { apps: asEntry({ ...(await readContract(tx, id, revision)), disabled }) });
  });
}

export function deployAgents(
  context: MemberContext,
  key: string,
  { agents, revision, grant }: z.output<typeof deploymentSchema>,
): Promise<ConfigChange[]> {
  return changeTenant(context.db, async (tx) => {
    const row = await findApp(tx, key);
    if ((revision ?? row.revision) !== row.revision)
      throw new Problem("conflict", `The App "${key}" has a newer revision since you looked. Check its impact again.`);
    return applyWithin(tx, context, await rolloutOf(tx, context, await loadApp(tx, row), agents ?? true, grant));
  });
}
