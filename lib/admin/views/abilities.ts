import { z } from "zod";
import { loadMember, type MemberContext } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { bindingTo, mayCall, widestCaller } from "@/lib/admin/health/reach";
import type { Caller } from "@/lib/bindings/caller";
import { type ConnectionState, loadConnectionStates } from "@/lib/bindings/connection-health";
import { connectionNameIn, crnOf } from "@/lib/bindings/crn";
import type { DeclaredBinding } from "@/lib/bindings/manifest";
import type { Binding } from "@/lib/bindings/run";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { permissionsToSee } from "@/lib/plans/read-permissions";
import { mayApprove } from "@/lib/plans/rules/match-rules";
import { covers, loadRules, type Rule, ruleSchema } from "@/lib/plans/rules/rule";
import { invalidInput } from "@/lib/platform/errors";
import { emailSchema } from "@/lib/platform/schemas";
import { findAgent } from "./agents";
import { names } from "./listing";

const MOST_NAMED = 5;

export const abilitiesQuerySchema = z.strictObject({
  principal: emailSchema.optional().describe("Left out: a member who holds every permission."),
});

const abilitySchema = z.object({
  name: z.string(),
  key: z.string(),
  writes: z.boolean(),
  rules: z
    .array(z.object({ definition: ruleSchema, customers: names.describe("If any, it approves only for these.") }))
    .describe("Those that can decide a write, in order. One that none matches needs one approval."),
});
export type Ability = z.output<typeof abilitySchema>;

const reachSchema = z.object({
  binding: z.string(),
  app: z.string(),
  connections: names.describe(`Up to ${MOST_NAMED} of those that Policies and rules treat alike.`),
  connection_count: z.int(),
  resources: z.array(z.object({ key: z.string(), title: z.string(), operations: z.array(abilitySchema) })),
  closed: z.int().describe("How many of the App's operations it may not call."),
});
export type Reach = z.output<typeof reachSchema>;

export const abilitiesSchema = z.object({ reaches: z.array(reachSchema) });

function rulesFor(rules: readonly Rule[], binding: Binding, resource: Resource, { name }: Operation): Ability["rules"] {
  const toSee = permissionsToSee({ binding, resource });
  const covering = rules.filter(
    (rule) => covers(rule, binding.crn, name) && (rule.outcome !== "approve" || mayApprove(rule.author, toSee)),
  );
  const found = covering.map(({ author, authorId: _, ...definition }) => ({
    definition,
    customers: definition.outcome === "approve" ? (author?.customers ?? []) : [],
  }));
  const last = found.findIndex(({ definition, customers }) => definition.when === undefined && customers.length === 0);
  return last < 0 ? found : found.slice(0, last + 1);
}

function reachOf(caller: Caller, binding: Binding, rules: readonly Rule[]): Pick<Reach, "resources" | "closed"> {
  const all = [...binding.app.resources.values()];
  const resources = all.flatMap((resource) => {
    const operations = supportedOperations(resource)
      .filter((operation) => mayCall(caller, binding, resource, operation))
      .map((operation) => {
        const writes = operation.effect !== "read-only";
        const { name, key } = operation;
        return { name, key, writes, rules: writes ? rulesFor(rules, binding, resource, operation) : [] };
      });
    return operations.length > 0 ? { key: resource.key, title: resource.title, operations } : [];
  });
  const open = resources.flatMap(({ operations }) => operations).length;
  return { resources, closed: all.flatMap(supportedOperations).length - open };
}

/** The Connections to which a binding can lead. `principal` narrows those that are assigned to members. */
function connectionsOf(
  { db, tenant }: MemberContext,
  { crn, app, scope, key }: DeclaredBinding,
  principal: string | undefined,
): Promise<ConnectionState[]> {
  const present = { removedAt: null, app: { key: app, removedAt: null } };
  if (crn) return loadConnectionStates(db, { ...present, name: connectionNameIn(crn, tenant.slug) ?? "" });
  const owner = scope === "principal" ? principal : undefined;
  const some = { scope, key, owner, current: true, revokedAt: null };
  return loadConnectionStates(db, { ...present, assignments: { some } });
}

/** All that an agent is authorized to call, by the checks of a real call. Whether a call would work is its health. */
export async function listAbilities(
  context: MemberContext,
  agent: string,
  { principal: email }: z.output<typeof abilitiesQuerySchema>,
): Promise<z.output<typeof abilitiesSchema>> {
  const { db, tenant } = context;
  const widest = await widestCaller(context, await findAgent(db, agent));
  const principal = email === undefined ? widest.principal : await loadMember(db, { email });
  if (!principal) throw invalidInput([{ path: "/principal", message: "No member has this address." }]);
  const caller = { ...widest, principal };
  const rules = await loadRules(db);
  const patterns = [...caller.statements, ...rules].map(({ connections = ["*"] }) => connections);
  const reaches = new Map<string, Reach>();
  for (const [name, declared] of Object.entries(caller.deployment.manifest.bindings)) {
    for (const state of await connectionsOf(context, declared, email)) {
      const crn = crnOf(tenant.slug, state.row.name);
      const treatment = `${name} ${patterns.map((each) => matchesAny(each, crn))}`;
      const alike = reaches.get(treatment) ?? {
        binding: name,
        app: state.app.key,
        connections: [],
        connection_count: 0,
        ...reachOf(caller, await bindingTo(context, caller, name, state), rules),
      };
      const connections = [...alike.connections, state.row.name].slice(0, MOST_NAMED);
      reaches.set(treatment, { ...alike, connections, connection_count: alike.connection_count + 1 });
    }
  }
  return { reaches: [...reaches.values()] };
}
