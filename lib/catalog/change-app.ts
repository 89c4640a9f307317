import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import type { MemberContext } from "@/lib/access/member";
import { applyWithin } from "@/lib/apply/apply";
import type { ConfigChange } from "@/lib/apply/applying";
import type { EntryOf, Located } from "@/lib/apply/schema";
import { readContract } from "@/lib/bindings/contracts";
import type { Manifest } from "@/lib/bindings/manifest";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem, pointer } from "@/lib/platform/errors";
import { agentsUsing, findApp } from "./apps";
import { documentUrlSchema } from "./fetch-document";
import { contractJsonSchema } from "./revisions";
import { validContract } from "./valid-contract";

export const newRevisionSchema = z.strictObject({
  contract_json: contractJsonSchema,
  replaces: z.string().nullable().describe("The revision that the caller saw in use. Null for a new App."),
  source_url: documentUrlSchema.nullish().describe("Where to refresh it from. Left out: as before. Null: nowhere."),
  deploy: z.boolean().default(false).describe("Also deploy the agents that use the App against this revision."),
});

function asEntry(entry: EntryOf<"apps">): Located<"apps">[] {
  return [{ path: "/contract_json", removed: false, entry }];
}

async function deploymentsFor(db: Tables, key: string): Promise<Located<"agents">[]> {
  return (await agentsUsing(db, key)).map(({ name, disabled, manifest }) => ({
    path: pointer("agents", name),
    removed: false,
    entry: { ...(manifest as Manifest), name, disabled },
  }));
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
    const agents = input.deploy ? await deploymentsFor(tx, key) : [];
    const changes = await applyWithin(tx, context, { apps: asEntry({ ...contract, disabled: row?.disabled }), agents });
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

export function deployAgents(context: MemberContext, key: string): Promise<ConfigChange[]> {
  return changeTenant(context.db, async (tx) => {
    await findApp(tx, key);
    return applyWithin(tx, context, { agents: await deploymentsFor(tx, key) });
  });
}
