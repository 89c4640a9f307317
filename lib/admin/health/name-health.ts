import { BUILT_IN_ROLES } from "@/lib/access/permissions";
import type { Statement } from "@/lib/access/policy";
import { idleNamesInTenant } from "@/lib/apply/idle-names";
import { distinct, searchPage, type Trouble } from "@/lib/bindings/trouble";
import type { RuleDefinition } from "@/lib/plans/rules/rule";
import { suggestChoice } from "@/lib/platform/choices";
import type { TenantScope } from "@/lib/platform/database/database";
import { pointer } from "@/lib/platform/errors";

type Entries = {
  policies?: { name: string; statements: Statement[] }[];
  roles?: { name: string; permissions: readonly string[] }[];
  rules?: RuleDefinition[];
};

/** A list of every choice would not fit a row. */
function advise(given: string, choices: readonly string[]): string {
  return suggestChoice(given, choices) || "Correct it, or take it out.";
}

/** Gives the troubles of each of these entries: the names in it that match nothing, as `apply` warns of them. */
export async function healthOfNames(
  { db, tenant }: TenantScope,
  { policies = [], roles = [], rules = [] }: Entries,
): Promise<(section: keyof Entries, name: string) => Trouble[]> {
  const located = <Entry extends { name: string }>(section: keyof Entries, entries: Entry[]) =>
    entries.map((entry) => ({ path: pointer(section, entry.name), removed: false as const, entry }));
  const own = roles
    .filter(({ name }) => !BUILT_IN_ROLES.has(name))
    .map(({ name, permissions }) => ({ name, permissions: [...permissions] }));
  const configuration = { policies: located("policies", policies), roles: located("roles", own), rules };
  const warnings = await idleNamesInTenant(db, tenant.slug, configuration, advise);
  return (section, name) => {
    const path = pointer(section, section === "rules" ? rules.findIndex((rule) => rule.name === name) : name);
    const kind = { policies: "Policy", roles: "role", rules: "rule" }[section];
    const page = section === "policies" ? searchPage(section, name) : `/${section}`;
    return distinct(
      warnings
        .filter((warning) => warning.path.startsWith(`${path}/`))
        .map(({ message }) => ({ code: "idle_name", detail: `In the ${kind} "${name}", ${message}`, page })),
    );
  };
}
