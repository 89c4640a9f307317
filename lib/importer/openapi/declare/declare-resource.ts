import type { DeclaredAction, DeclaredResource } from "@/lib/contract/schema/contract";
import { ANY } from "@/lib/importer/openapi/document/route-path";
import type { Shape } from "@/lib/importer/openapi/document/shape";
import type { Input } from "@/lib/importer/openapi/infer/body";
import { displayField, urlField } from "@/lib/importer/openapi/infer/fields";
import { type Found, recordOf, sentRecord } from "@/lib/importer/openapi/infer/found";
import { paramsOf } from "@/lib/importer/openapi/infer/names";
import { findTie } from "@/lib/importer/openapi/infer/shallow-nesting";
import type { Guess } from "@/lib/importer/report";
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

function parentMatch(resource: Found, guess: Guess): DeclaredResource["parent_match"] {
  const ids = resource.parent ? paramsOf(resource.parent).id : [];
  const [id] = ids;
  const tie =
    id && (ids.length === 1 || resource.lender) ? findTie(resource, id.field ?? "id", resource.lender !== null) : null;
  if (!id || !tie) return undefined;
  const pattern = tie[1].replace(ANY, ids.map(({ name }) => `{${name}}`).join("/"));
  guess(`A record belongs to its parent only if "${tie[0]}" is ${pattern}.`);
  return { [tie[0]]: pattern };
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
    else if (!snake(written).endsWith(snake(field))) guess(`"${field}" fills {${written}}.`);
  }
  const inputs = [writes.create?.input, writes.update?.input].filter((input): input is Input => Boolean(input));
  const fields = declareFields(importing, resource, inputs, actions.shapes, guess);
  const display_field = displayField(fields, noun);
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
      detail: routes.detail && declareDetail(resource, routes.detail, guess),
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
        create_input_schema: writes.create?.input?.schema,
        update_input_schema: writes.update?.input?.schema,
      }),
      actions: actions.declared,
    }),
  });
}
