import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import { loadMember, type MemberContext } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { applyWithin, validConfiguration } from "@/lib/apply/apply";
import type { ConfigChange } from "@/lib/apply/applying";
import { loadDeployed } from "@/lib/apply/deployed";
import { crnOf } from "@/lib/bindings/crn";
import type { Manifest } from "@/lib/bindings/manifest";
import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Contract } from "@/lib/contract/schema/contract";
import { unique } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Tables, Tx } from "@/lib/platform/database/tenant";
import { type Issue, invalidInput } from "@/lib/platform/errors";
import { nameSchema } from "@/lib/platform/schemas";
import { type Draft, withAttributes } from "./draft-connection";
import { newAppSchema } from "./try-app";
import { validContract } from "./valid-contract";

export const connectSchema = newAppSchema.extend({
  writable: z.array(z.string()).describe("The Resources that the agent may propose writes to. It may read all."),
  withheld: z.array(z.string()).default([]).describe("Operations that the agent is not given, such as label.delete."),
  agent: nameSchema.describe("A new agent, or one that gains this App."),
});

/** Each is named, so that what a later revision adds is not granted with it. */
function grantsFor(
  app: App,
  writable: readonly string[],
  withheld: readonly string[],
): { operations: string[]; permissions: string[] } {
  const granted = [...app.resources.values()].flatMap((resource) =>
    supportedOperations(resource)
      .filter(({ effect }) => effect === "read-only" || writable.includes(resource.key))
      .filter(({ name }) => !matchesAny(withheld, name)),
  );
  const writes = granted.some(({ effect }) => effect !== "read-only") ? ["agent.data.write"] : [];
  return {
    operations: granted.map(({ name }) => name),
    permissions: unique(["agent.data.read", ...writes, ...granted.flatMap(({ permissions }) => permissions)]),
  };
}

/** `apply` would replace what has these names. A removed Connection's name is never used again. */
export async function takenNames(db: Tables, key: string, hasConnection = false): Promise<Issue[]> {
  const counts = {
    ...(!hasConnection && {
      App: await db.app.count({ where: { key, removedAt: null } }),
      Connection: await db.connection.count({ where: { name: key, NOT: { removedWithApp: true, app: { key } } } }),
    }),
    role: await db.role.count({ where: { name: `${key}-user` } }),
    Policy: await db.policy.count({ where: { name: `${key}-access` } }),
  };
  const kind = Object.entries(counts).find(([, count]) => count > 0)?.[0];
  return kind
    ? [{ path: "/contract_json/key", message: `Another ${kind} is named after ${quote(key)}. Choose another key.` }]
    : [];
}

/** `draft` is null where the App and its Connection are there already. No rule is made, so every write needs review. */
export async function grantWithin(
  tx: Tx,
  context: MemberContext,
  contract: Contract,
  { writable, withheld, agent }: Pick<z.output<typeof connectSchema>, "writable" | "withheld" | "agent">,
  draft: Draft | null,
): Promise<ConfigChange[]> {
  const { attributes = {}, ...connection }: Partial<Draft> = draft ?? {};
  const { key } = contract;
  const app = loadContract(contract);
  const crn = crnOf(context.tenant.slug, key);
  const { operations, permissions } = grantsFor(app, writable, withheld);
  const [deployed] = await loadDeployed(tx, { name: agent });
  const present: Partial<Manifest> = deployed?.manifest ?? {};
  const pins = deployed?.contracts ?? {};
  const issues = await takenNames(tx, key, draft === null);
  for (const [at, name] of writable.entries()) {
    if (!app.resources.has(name))
      issues.push({
        path: `/writable/${at}`,
        message: `There is no Resource ${quote(name)}. ${adviseChoices(name, [...app.resources.keys()])}`,
      });
  }
  // The binding of an App that has this key is no fault of the agent's name.
  if (issues.length === 0 && Object.hasOwn(present.bindings ?? {}, key))
    issues.push({ path: "/agent", message: `This agent has a binding ${quote(key)} already. Choose another agent.` });
  if (issues.length > 0) throw invalidInput(issues);
  const member = Object.keys(attributes).length > 0 ? await loadMember(tx, { email: context.member.email }) : null;
  const configuration = validConfiguration({
    ...(member && {
      members: [
        {
          email: member.email,
          roles: member.roles,
          customers: member.customers,
          attributes: withAttributes(member, attributes),
        },
      ],
    }),
    ...(draft && { connections: [{ ...connection, name: key, app: key }] }),
    roles: [{ name: `${key}-user`, permissions }],
    policies: [{ name: `${key}-access`, statements: [{ effect: "allow", connections: [crn], operations }] }],
    agents: [
      {
        ...present,
        disabled: deployed?.disabled,
        name: agent,
        keep_contracts: Object.keys(pins).filter((each) => each !== key),
        policies: [...(present.policies ?? []), `${key}-access`],
        bindings: { ...present.bindings, [key]: { crn } },
      },
    ],
  });
  return applyWithin(tx, context, {
    apps: [{ path: "/contract_json", removed: false, entry: contract }],
    ...configuration,
  });
}

/** Makes an App, its Connection, a role, a Policy and an agent's binding, all or none. */
export function connectApp(context: MemberContext, input: z.output<typeof connectSchema>): Promise<ConfigChange[]> {
  const { contract_json, writable, withheld, agent, ...draft } = input;
  const contract = validContract(contract_json, context.config.limits.document_nesting);
  return changeTenant(context.db, (tx) => grantWithin(tx, context, contract, { writable, withheld, agent }, draft));
}
