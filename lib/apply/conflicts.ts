import type { Tables } from "@/lib/platform/database/tenant";
import { type Issue, Problem, pointer } from "@/lib/platform/errors";
import { type JsonObject, stringifyForClient } from "@/lib/platform/json";
import {
  type Configuration,
  NAMED_SECTIONS,
  type NamedSection,
  nameOf,
  WHOLE_SECTIONS,
  type WholeSection,
} from "./schema";
import { loadEntries, loadSection, type Versioned } from "./versions";

/** An entry or a whole section that a document would replace. */
interface Target {
  readonly path: string;
  /** Where the document names its version. */
  readonly versionPath: string;
  /** Undefined where it names none. */
  readonly read: string | null | undefined;
  readonly current: Versioned | null;
  readonly removes: boolean;
}

type Entry = { path: string; removed: boolean; version?: string | null; entry: Record<string, unknown> };

async function entriesOf(db: Tables, section: NamedSection, entries: readonly Entry[]): Promise<Target[]> {
  if (entries.length === 0) return [];
  const [key] = NAMED_SECTIONS[section].key;
  const stored = new Map(await loadEntries[section](db, { in: entries.map(({ entry }) => String(entry[key])) }));
  return entries.map(({ path, removed, version, entry }) => ({
    path,
    versionPath: `${path}/version`,
    read: version,
    current: stored.get(nameOf(section, entry)) ?? null,
    removes: removed || entry.revoked === true,
  }));
}

async function targetsOf(db: Tables, configuration: Configuration, which: "all" | "versioned"): Promise<Target[]> {
  const counts = (version: unknown): boolean => which === "all" || version !== undefined;
  const targets: Target[][] = [];
  for (const section of Object.keys(NAMED_SECTIONS) as NamedSection[]) {
    const entries: readonly Entry[] = configuration[section] ?? [];
    targets.push(
      await entriesOf(
        db,
        section,
        entries.filter(({ version }) => counts(version)),
      ),
    );
  }
  for (const section of Object.keys(WHOLE_SECTIONS) as WholeSection[]) {
    const read = configuration.versions?.[section];
    if (configuration[section] === undefined || !counts(read)) continue;
    const current = await loadSection[section](db);
    targets.push([
      { path: pointer(section), versionPath: pointer("versions", section), read, current, removes: false },
    ]);
  }
  return targets.flat();
}

/** The version of all that a document would replace, by the JSON Pointer at which the document would name it. */
export async function versionsFor(db: Tables, configuration: Configuration): Promise<Record<string, string | null>> {
  const targets = await targetsOf(db, configuration, "all");
  return Object.fromEntries(targets.map(({ versionPath, current }) => [versionPath, current?.version ?? null]));
}

function issueOf({ path, read, current }: Target): Issue {
  if (read === null) return { path, message: "This exists already." };
  return { path, message: `This has been ${current ? "changed" : "removed"} since it was read.` };
}

/** Refuses a document that would replace what its author has not seen. `db` must come from `changeTenant`. */
export async function requireVersions(db: Tables, configuration: Configuration): Promise<void> {
  const overtaken = (await targetsOf(db, configuration, "versioned")).filter(({ read, current, removes }) =>
    current ? current.version !== read : read !== null && !removes,
  );
  const issues = overtaken.map(issueOf);
  const [first] = issues;
  if (!first) return;
  const states = Object.fromEntries(overtaken.map(({ path, current }) => [path, current]));
  const cure = 'Nothing was changed. Look at "current", and save again with its version.';
  const current: JsonObject = JSON.parse(stringifyForClient(states));
  throw new Problem("conflict", `${first.path}: ${first.message} ${cure}`, { issues, current });
}
