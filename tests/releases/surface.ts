/**
 * What programs rely on, as a tree of names. A name ends in `!` where a caller must give it, or an answer always has
 * it. A text lists the types and the values that are possible, and stands under `(is)` where there are names beside it.
 * Where an input is one of several objects, `(forms)` lists what each of them requires.
 */
export type Surface = string | { [name: string]: Surface };

const OWN = "(is)";
const FORMS = "(forms)";

const unique = (words: string[]): string[] => [...new Set(words)].sort();

function opened(surface: Surface) {
  const { [OWN]: own = "", [FORMS]: forms, ...rest } = typeof surface === "string" ? { [OWN]: surface } : surface;
  const names = new Map(
    Object.entries(rest).map(([name, below]) => [name.replace(/!$/, ""), { isRequired: name.endsWith("!"), below }]),
  );
  const required = [...names.keys()].filter((name) => names.get(name).isRequired);
  return {
    words: own.split(" | ").filter(Boolean),
    names,
    forms: forms?.split(" | ").map((form) => form.match(/[^{} ]+/g) ?? []) ?? [required],
  };
}

/** The names that an object requires, each with its value if it can have only one: `{token type=bearer}`. */
function formOf({ required = [], properties }): string {
  const spelt = required.map((name) => (properties?.[name]?.const ? `${name}=${properties[name].const}` : name));
  return `{${unique(spelt).join(" ")}}`;
}

function typesOf(schema, isAnswer: boolean): string[] {
  const values = schema.enum ?? ("const" in schema ? [schema.const] : null);
  if (values && !isAnswer) return values.map((value) => JSON.stringify(value));
  return [schema.type ?? values?.map((value) => (value === null ? "null" : typeof value)) ?? "any"].flat();
}

/** The surface of a JSON Schema whose `$ref`s point into `root`. The members of a union are laid over each other. */
export function surfaceOf(schema, root = schema, isAnswer = false): Surface {
  type Member = { schema; refs: string[] };

  function membersOf({ schema, refs }: Member): Member[] {
    const { $ref, anyOf = schema.oneOf, allOf } = schema;
    if (refs.includes($ref)) return [{ schema: {}, refs }];
    if ($ref) {
      const target = $ref.split("/").slice(1);
      return membersOf({ schema: target.reduce((within, key) => within[key], root), refs: [...refs, $ref] });
    }
    const parts = schema.type ? null : (anyOf ?? allOf);
    return parts ? parts.flatMap((part) => membersOf({ schema: part, refs })) : [{ schema, refs }];
  }

  function merge(union: Member[]): Surface {
    const members = union.flatMap(membersOf);
    const objects = members.filter(({ schema }) => schema.type === "object");
    const names: Record<string, Surface> = {};
    const add = (name: string, pick: (schema) => unknown) => {
      const found = members.map(({ schema, refs }) => ({ schema: pick(schema), refs }));
      const given = found.filter(({ schema }) => typeof schema === "object");
      // A removal takes any value under the names that it ignores, which would hide the types of the other members.
      const typed = given.filter(({ schema }) => Object.keys(schema).length > 0);
      if (given.length > 0) names[name] = merge(typed.length > 0 ? typed : given);
    };
    for (const name of unique(members.flatMap(({ schema }) => Object.keys(schema.properties ?? {})))) {
      const isRequired = objects.every(({ schema }) => schema.required?.includes(name));
      add(isRequired ? `${name}!` : name, (schema) => schema.properties?.[name]);
    }
    add("(items)", (schema) => schema.items);
    add("(others)", (schema) => schema.additionalProperties);
    const forms = unique(objects.map(({ schema }) => formOf(schema)));
    if (!isAnswer && forms.length > 1) names[FORMS] = forms.join(" | ");

    const types = unique(members.flatMap(({ schema }) => typesOf(schema, isAnswer)));
    if (Object.keys(names).length === 0) return types.join(" | ");
    const rest = types.filter((type) => type !== "object" && type !== "array");
    return rest.length > 0 ? { [OWN]: rest.join(" | "), ...names } : names;
  }

  return merge([{ schema, refs: [] }]);
}

/** Whether one of `words` still takes all that `word` took. */
function takes(words: string[], word: string): boolean {
  if (word === "boolean" && words.includes("true") && words.includes("false")) return true;
  const type = /^["\d]|^(true|false)$/.test(word) ? typeof JSON.parse(word) : word;
  return [word, type, "any", word === "integer" && "number"].some((wider) => words.includes(wider));
}

/** Whether an object that has all of `given` has all of `form`. */
function fills(given: string[], form: string[]): boolean {
  const nameOf = (part: string): string => part.replace(/=.*/, "");
  return form.every((need) => given.some((part) => part === need || part === nameOf(need) || nameOf(part) === need));
}

/** Each way in which `present` fails a program that was written for `released`. */
export function lossesOf(released: Surface, present: Surface, path: string[] = []): string[] {
  const [old, now] = [opened(released), opened(present)];
  const isAnswer = path[2] === "answer";
  const at = (...more: string[]): string => [...path, ...more].join(" > ");
  const [hadNames, hasNames] = [old.names.size > 0, now.names.size > 0];
  // An answer may stop being null, and say more exactly what it holds.
  const isExcused = (word: string): boolean =>
    (isAnswer && (word === "null" || word === "any")) || (hasNames && !hadNames && /^(object|array)$/.test(word));
  const losses = old.words.flatMap((word) =>
    takes(now.words, word) || isExcused(word) ? [] : `${at()}: ${word} is gone`,
  );
  for (const [name, { isRequired, below }] of old.names) {
    const kept = now.names.get(name);
    if (!kept) losses.push(`${at(name)} is gone`);
    else losses.push(...lossesOf(below, kept.below, [...path, name]));
    if (isAnswer && isRequired && kept && !kept.isRequired) losses.push(`${at(name)} may now be left out`);
  }
  for (const [name, { isRequired }] of now.names) {
    if (!isAnswer && isRequired && !old.names.get(name)?.isRequired) losses.push(`${at(name)} is now required`);
  }
  if (isAnswer || losses.length > 0) return losses;
  const unfilled = old.forms.filter((given) => !now.forms.some((form) => fills(given, form)));
  return unfilled.map((given) => `${at()}: {${given.join(" ")}} is no longer enough`);
}
