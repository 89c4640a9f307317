import { buildDialect } from "@/lib/contract/compile/build-operation";
import type { Contract, DeclaredHttp, DeclaredResource } from "@/lib/contract/schema/contract";
import { canonicalText, filterKeys } from "@/lib/contract/values";
import { compact } from "@/lib/importer/words";
import type { Json } from "@/lib/platform/json";

type Key = keyof DeclaredHttp;

/** An override cannot take these back, so they stay where they apply. */
const OF_ONE_CALL = ["content_type", "array_params", "success"];
const OF_THE_APP: Key[] = ["format", "pagination", "records_at", "record_at"];

const spell = (value: unknown): string => canonicalText((value ?? null) as Json);

/** What `wanted` says that `inherited` does not. */
function beyond(inherited: DeclaredHttp, wanted: DeclaredHttp = {}): DeclaredHttp {
  const usual = buildDialect([{ http: { ...inherited, format: wanted.format ?? inherited.format } }]);
  const held = (key: Key): unknown => (key === "format" ? buildDialect([{ http: inherited }]).format : usual[key]);
  return filterKeys(wanted, (key) => spell(wanted[key as Key]) !== spell(held(key as Key)));
}

function wantedBy({ operations = {} }: DeclaredResource): DeclaredHttp {
  const { update, create, detail, list } = operations;
  // A JSON Patch is the form of one call, and never of a Resource.
  const updating = update?.http?.format === "json_patch" ? {} : update?.http;
  return filterKeys(
    { ...updating, ...create?.http, ...detail?.http, ...list?.http },
    (key) => !OF_ONE_CALL.includes(key),
  );
}

function commonest(all: readonly DeclaredHttp[], key: Key): DeclaredHttp {
  const counts = new Map<string, number>();
  const said = all.filter((http) => http[key] !== undefined);
  for (const http of said) counts.set(spell(http[key]), (counts.get(spell(http[key])) ?? 0) + 1);
  const most = said.find((http) => (counts.get(spell(http[key])) ?? 0) * 2 > said.length);
  return most && said.length > 1 ? { [key]: most[key] } : {};
}

/** Each operation comes with all its habits. This says each once, at the highest level where it mostly holds. */
export function factorHttp(contract: Contract): Contract {
  const all = (contract.resources ?? []).map((resource): DeclaredHttp => ({ format: "json", ...wantedBy(resource) }));
  const app = beyond({}, Object.assign({}, ...OF_THE_APP.map((key) => commonest(all, key))));
  const within = <Call extends { http?: DeclaredHttp }>(inherited: DeclaredHttp, call: Call): Call =>
    compact({ ...call, http: beyond(inherited, call.http) });

  const resources = contract.resources?.map((resource, at) => {
    // Where only bodies differ from JSON, a Resource that sends none has no format to state.
    const http = beyond(app, app.format === "form" ? wantedBy(resource) : all[at]);
    const inherited = { ...app, ...http };
    const operations = Object.entries(resource.operations ?? {}).map(([kind, call]) => [kind, within(inherited, call)]);
    const actions = resource.descriptor?.actions?.map((action) => within(inherited, action));
    const { key, parent, parent_match, model, permissions, list, descriptor } = resource;
    return compact({
      key,
      parent,
      parent_match,
      model,
      permissions,
      http,
      operations: Object.fromEntries(operations),
      list,
      descriptor: compact({ ...descriptor, actions }),
    });
  });
  const { resources: _, tools, ...head } = contract;
  return compact({ ...head, http: app, resources, tools: tools?.map((tool) => within(app, tool)) });
}
