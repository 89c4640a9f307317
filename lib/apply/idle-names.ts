import { distance } from "fastest-levenshtein";
import { matches } from "@/lib/access/pattern";
import { PERMISSIONS } from "@/lib/access/permissions";
import { loadApp } from "@/lib/bindings/contracts";
import { isBareName, namePatternIn } from "@/lib/bindings/crn";
import type { App, Operation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { unique } from "@/lib/contract/values";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Tables } from "@/lib/platform/database/tenant";
import { type Issue, pointer } from "@/lib/platform/errors";
import { MOST_ADVISED } from "./applying";
import type { Configuration } from "./schema";

/** What the patterns of a configuration can match. */
interface Known {
  /** Null for a file on its own. What it leaves out altogether is then taken to be on the server. */
  readonly slug: string | null;
  readonly apps: ReadonlyMap<string, App>;
  readonly connections: readonly { name: string; app: string }[];
}

/** Patterns, and the names of which each should match one. A null pattern is not judged. */
type Question = { path: string; patterns: readonly (string | null)[]; kind: string; names: readonly string[] };
type Reach = { connections?: readonly string[]; operations?: readonly string[] };

export function operationsOf({ resources }: App): Operation[] {
  return [...resources.values()].flatMap(supportedOperations);
}

export function permissionsOf(app: App): string[] {
  return [
    ...(app.navigationPermission ? [app.navigationPermission] : []),
    ...[...app.resources.values()].flatMap((resource) => resource.readPermissions),
    ...operationsOf(app).flatMap((operation) => operation.permissions),
  ];
}

function byName(pattern: string, slug: string | null): string | null {
  if (isBareName(pattern)) return pattern;
  return namePatternIn(pattern, slug ?? pattern.split(":")[2] ?? "");
}

function aboutReach({ slug, apps, connections }: Known, path: string, reach: Reach, kind: string): Question[] {
  const patterns = (reach.connections ?? ["*"]).map((pattern) => byName(pattern, slug));
  const reached = connections.filter(({ name }) => patterns.some((pattern) => pattern && matches(pattern, name)));
  const keys = reached.length > 0 ? unique(reached.map(({ app }) => app)) : [...apps.keys()];
  const used = keys.flatMap((key) => apps.get(key) ?? []);
  const operations = used.flatMap(operationsOf).filter(({ effect }) => kind !== "write" || effect !== "read-only");
  const questions: Question[] = [];
  if (slug !== null || connections.length > 0)
    questions.push({
      path: `${path}/connections`,
      patterns,
      kind: "Connection",
      names: connections.map(({ name }) => name),
    });
  if (slug !== null || (used.length > 0 && used.length === keys.length)) {
    const names = unique(operations.map(({ name }) => name));
    questions.push({ path: `${path}/operations`, patterns: reach.operations ?? [], kind, names });
  }
  return questions;
}

function aboutRoles({ slug, apps }: Known, { roles = [] }: Configuration): Question[] {
  const names = unique([...PERMISSIONS, ...[...apps.values()].flatMap(permissionsOf)]);
  // Without the Apps, only a near miss of one of the gateway's own permissions can be told from one of theirs.
  const canJudge = (permission: string): boolean =>
    slug !== null || apps.size > 0 || names.some((name) => distance(name, permission) <= 2);
  return roles.flatMap(({ removed, entry, path }) => {
    if (removed) return [];
    const patterns = entry.permissions.map((permission) => (canJudge(permission) ? permission : null));
    return { path: `${path}/permissions`, patterns, kind: "permission", names };
  });
}

/** The patterns that match nothing. They are no faults, since what they name may be added later. */
function idleNames(known: Known, configuration: Configuration, advise = adviseChoices): Issue[] {
  const { policies = [], rules = [] } = configuration;
  const questions = [
    ...aboutRoles(known, configuration),
    ...policies.flatMap(({ removed, entry, path }) =>
      removed
        ? []
        : entry.statements.flatMap((each, at) => aboutReach(known, `${path}/statements/${at}`, each, "operation")),
    ),
    ...rules.flatMap((rule, at) => aboutReach(known, pointer("rules", at), rule, "write")),
  ];
  const where = known.slug === null ? " in this file" : "";
  const warnings: Issue[] = [];
  for (const { path, patterns, kind, names } of questions) {
    for (const [at, pattern] of patterns.entries()) {
      if (pattern === null || pattern === "*" || names.some((name) => matches(pattern, name))) continue;
      const advice = warnings.length < MOST_ADVISED ? ` ${advise(pattern, names)}` : "";
      warnings.push({ path: `${path}/${at}`, message: `${quote(pattern)} matches no ${kind}${where}.${advice}` });
    }
  }
  return warnings;
}

export function idleNamesInFile(configuration: Configuration, apps: readonly App[]): Issue[] {
  const connections = (configuration.connections ?? []).flatMap(({ removed, entry }) => (removed ? [] : entry));
  return idleNames({ slug: null, apps: new Map(apps.map((app) => [app.key, app])), connections }, configuration);
}

/** For a configuration that has just been applied. */
export async function idleNamesInTenant(
  db: Tables,
  slug: string,
  configuration: Configuration,
  advise = adviseChoices,
): Promise<Issue[]> {
  if (!(configuration.roles || configuration.policies || configuration.rules)) return [];
  const where = { removedAt: null };
  const apps = new Map<string, App>();
  for (const row of await db.app.findMany({ where })) apps.set(row.key, await loadApp(db, row));
  const select = { name: true, app: { select: { key: true } } };
  const rows = await db.connection.findMany({ where, select, orderBy: { name: "asc" } });
  return idleNames(
    { slug, apps, connections: rows.map(({ name, app }) => ({ name, app: app.key })) },
    configuration,
    advise,
  );
}
