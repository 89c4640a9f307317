import { z } from "zod";
import { compileContract } from "@/lib/contract/compile/compile";
import { type Issue, pointer, under } from "@/lib/platform/errors";
import { isObject } from "@/lib/platform/json";
import { type Checked, checkInput } from "@/lib/platform/parse-input";
import {
  type Configuration,
  entryVersionSchema,
  NAMED_SECTIONS,
  type NamedSection,
  nameOf,
  removalSchema,
  sectionVersionsSchema,
  WHOLE_SECTIONS,
} from "./schema";

/** YAML gives null for a section whose entries are all commented out. */
const outlineSchema = z.strictObject({
  ...Object.fromEntries(Object.keys(NAMED_SECTIONS).map((name) => [name, z.array(z.unknown()).nullish()])),
  ...Object.fromEntries(Object.keys(WHOLE_SECTIONS).map((name) => [name, z.unknown().optional()])),
  versions: sectionVersionsSchema.optional(),
});
const flagSchema = z.looseObject({ removed: z.boolean().default(false), version: entryVersionSchema });

function checkEntry(
  section: NamedSection,
  value: unknown,
): Checked<{ removed: boolean; version?: string | null; entry: Record<string, unknown> }> {
  const flagged = checkInput(flagSchema, value);
  if (!flagged.ok) return flagged;
  const { removed, version, ...rest } = flagged.value;
  if (section === "apps" && !removed) {
    const compiled = compileContract(rest);
    return compiled.ok
      ? { ok: true, value: { removed, version, entry: { ...compiled.value.contract, disabled: rest.disabled } } }
      : compiled;
  }
  const checked = checkInput(removed ? removalSchema(section) : NAMED_SECTIONS[section].entry, rest);
  return checked.ok ? { ok: true, value: { removed, version, entry: checked.value } } : checked;
}

function repeats(section: string, names: readonly (string | null)[]): Issue[] {
  const firsts = new Map<string | null, number>();
  return names.flatMap((name, index) => {
    const first = firsts.get(name) ?? index;
    firsts.set(name, first);
    const message = `Has the same name as ${pointer(section, first)}. Keep one of the two.`;
    return name === null || first === index ? [] : [{ path: pointer(section, index), message }];
  });
}

/** Every fault that can be found without a server. How entries refer to one another is checked as they are applied. */
export function checkConfiguration(document: unknown): Checked<Configuration> {
  const outline = checkInput(outlineSchema, document);
  const found: Issue[][] = outline.ok ? [] : [outline.issues];
  const versions = outline.ok && outline.value.versions;
  const configuration: Record<string, unknown> = versions ? { versions } : {};
  const listOf = (section: string): unknown[] | null => {
    const list = isObject(document) ? document[section] : null;
    return Array.isArray(list) ? list : null;
  };

  for (const section of Object.keys(NAMED_SECTIONS) as NamedSection[]) {
    const results = listOf(section)?.map((value) => checkEntry(section, value));
    if (!results) continue;
    const names = results.map((result) => (result.ok ? nameOf(section, result.value.entry) : null));
    found.push(
      results.flatMap((result, index) => (result.ok ? [] : under(pointer(section, index), result.issues))),
      repeats(section, names),
    );
    configuration[section] = results.flatMap((result, index) =>
      result.ok ? [{ ...result.value, path: pointer(section, index) }] : [],
    );
  }
  for (const [section, schema] of Object.entries(WHOLE_SECTIONS)) {
    const given = isObject(document) ? (document[section] ?? null) : null;
    const checked = given === null ? null : checkInput(schema, given);
    if (checked?.ok) configuration[section] = checked.value;
    else if (checked) found.push(under(pointer(section), checked.issues));
  }
  const { rules = [] } = configuration as Configuration;
  const ruleNames = rules.map((rule) => rule.name);
  const issues = [...found.flat(), ...repeats("rules", ruleNames)];
  return issues.length > 0 ? { ok: false, issues } : { ok: true, value: configuration as Configuration };
}
