import type { DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import { ANY } from "@/lib/importer/openapi/document/route-path";
import { type Found, isEmbedded, recordOf, sentRecord } from "@/lib/importer/openapi/infer/found";
import { paramsOf } from "@/lib/importer/openapi/infer/names";
import { findTie, otherEnds } from "@/lib/importer/openapi/infer/shallow-nesting";
import type { Guess } from "@/lib/importer/report";
import { displayField, urlField } from "@/lib/importer/shapes/fields";
import type { Shape } from "@/lib/importer/shapes/shape";
import { compact, humanize, snake, summarize } from "@/lib/importer/words";
import { declareFields } from "./declare-fields";
import { declareDetail, declareList } from "./declare-reads";
import { declareWrite, type Write } from "./declare-write";
import type { Importing } from "./importing";

export type Writes = Partial<Record<"create" | "update" | "delete", Write>>;

export function guessAbout({ notes }: Pick<Importing, "notes">, about: string): Guess {
  return (message) => notes.push({ kind: "guess", about, message });
}

/** A write that cannot be a standard one stays unsettled, and may yet be an action. */
export function declareWrites(importing: Importing, resource: Found): Writes {
  const writes: Writes = {};
  for (const kind of ["create", "update", "delete"] as const) {
    const endpoint = resource.routes[kind];
    const write =
      endpoint &&
      declareWrite(importing, resource, kind, endpoint, guessAbout(importing, importing.keys.get(resource) ?? ""));
    if (!endpoint || !write || "reason" in write) continue;
    writes[kind] = write;
    importing.settled.add(endpoint);
  }
  return writes;
}

/** Whether a parameter may be given something other than the field that fills it, as `{project_id}` may a path. */
function takesOtherNames(parent: Found, written: string, field: string): boolean {
  const declared = parent.routes.detail?.parameters.find((each) => each.in === "path" && each.name === written);
  if (!declared || field !== "id") return false;
  const isText = declared.shape.types.includes("string") && recordOf(parent).at(field).type === "integer";
  return (
    isText ||
    /\bor\b[^.]*\b(slug|path|name|key|identifier)\b|\b(slug|path|name|key) or\b/i.test(
      `${humanize(written)} ${declared.description}`,
    )
  );
}

function parentMatch(resource: Found, guess: Guess): DeclaredResource["parent_match"] {
  const { parent, lender } = resource;
  const ids = parent ? paramsOf(parent).id : [];
  const [id] = ids;
  const tie = id && (ids.length === 1 || lender) ? findTie(resource, id.field ?? "id", lender !== null) : null;
  if (!parent || !id || !tie || isEmbedded(resource)) return undefined;
  const [field, form, held] = tie;
  const isLookedUp = form === ANY && (held !== (id.field ?? "id") || takesOtherNames(parent, id.written, held));
  const pattern = isLookedUp ? `{${id.name}:${held}}` : form.replace(ANY, ids.map(({ name }) => `{${name}}`).join("/"));
  const fields = [field, ...(form === ANY && held === "id" ? otherEnds(resource, field) : [])];
  guess(`A record belongs to its parent only if ${fields.map((each) => `"${each}"`).join(" or ")} is ${pattern}.`);
  const ways = fields.map((each) => ({ [each]: pattern }));
  return ways.length > 1 ? ways : ways[0];
}

export function declareResource(
  importing: Importing,
  resource: Found,
  writes: Writes,
  actions: { declared: DeclaredAction[]; shapes: Shape[] },
): DeclaredResource {
  const key = importing.keys.get(resource) ?? "";
  const guess = guessAbout(importing, key);
  const { routes, parent, noun } = resource;
  const { id } = paramsOf(resource);
  for (const { field, written } of id) {
    if (!field) guess(`No field is known to fill {${written}}, so "id" is tried.`);
    else if (!snake(written).endsWith(snake(field)) || (recordOf(resource).find(written) ?? field) !== field)
      guess(`"${field}" fills {${written}}.`);
  }
  const inputs = { create: writes.create?.input ?? null, update: writes.update?.input ?? null };
  const fields = declareFields(importing, resource, inputs, actions.shapes, guess);
  const display_field = displayField(fields, noun);
  if (display_field?.includes("{")) guess(`A record is named "${display_field}".`);
  const isSortable = (name: string): boolean =>
    name === id[0]?.field || name === display_field || fields.get(name)?.format === "date-time";
  const list = routes.list && declareList(resource, routes.list, [...fields.keys()].filter(isSortable), guess);
  const permissions = Object.keys(writes).map((kind) => [kind, `${importing.appKey}.${key}.${kind}`]);
  const title = humanize(key);
  return compact({
    key,
    parent: parent ? importing.keys.get(parent) : undefined,
    parent_match: parentMatch(resource, guess),
    model: { name: title.replace(/ (.)/g, (_, letter) => letter.toUpperCase()) },
    permissions: { read: `${importing.appKey}.${key}.read`, ...Object.fromEntries(permissions) },
    operations: compact({
      list: list?.declared,
      detail: declareDetail(resource, guess),
      create: writes.create?.declared,
      update: writes.update?.declared,
      delete: writes.delete?.declared,
    }),
    list: list?.options,
    descriptor: compact({
      title,
      description:
        summarize(sentRecord(resource).description || recordOf(resource).description) ??
        (routes.list ?? routes.detail)?.summary,
      display_field,
      url_field: urlField(fields),
      fields: Object.fromEntries(fields),
      mutation: compact({
        create_input_schema: writes.create?.schema,
        update_input_schema: writes.update?.schema,
      }),
      actions: actions.declared,
    }),
  });
}
