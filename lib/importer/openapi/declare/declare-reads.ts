import type { DeclaredCall, DeclaredHttp, DeclaredResource } from "@/lib/contract/schema/contract";
import { segmentsOf, withValue } from "@/lib/contract/values";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { queryOf } from "@/lib/importer/openapi/document/parameters";
import { wordsOf } from "@/lib/importer/openapi/document/route-path";
import { writtenShape } from "@/lib/importer/openapi/infer/find-writes";
import { detailOf, type Found, isEmbedded, recordOf, sentRecord } from "@/lib/importer/openapi/infer/found";
import { paramsOf, pathFor } from "@/lib/importer/openapi/infer/names";
import { listParameters } from "@/lib/importer/openapi/infer/read-by-post";
import type { Guess } from "@/lib/importer/report";
import { sharesFields, successFlag } from "@/lib/importer/shapes/envelope";
import { isResourceObject, typeOf } from "@/lib/importer/shapes/json-api";
import { listOptions } from "@/lib/importer/shapes/list-options";
import { listAt } from "@/lib/importer/shapes/loose-json";
import { describePaging, findPaging } from "@/lib/importer/shapes/pagination";
import { fixedQuery, type Parameter } from "@/lib/importer/shapes/parameter";
import { Shape } from "@/lib/importer/shapes/shape";
import { compact, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";

function formatOf(resource: Found): DeclaredCall["http"] {
  const record = sentRecord(resource);
  if (!isResourceObject(record)) return {};
  return { format: "jsonapi", jsonapi_type: typeOf(record) ?? wordsOf(resource.collection).at(-1) };
}

/** How an answer says that a call has worked, where that is more than its status. */
export function successOf({ answer, label }: Endpoint, record: Shape | null, guess: Guess): DeclaredHttp {
  const at = answer && successFlag(answer, record);
  if (at) guess(`${label} is taken to have failed where ${at} is false.`);
  return at ? { success: { at } } : {};
}

/** The parameters of a Resource's list. Those of a parent's detail say nothing of a list within it. */
function parametersOf(resource: Found): Parameter[] {
  const { list } = resource.routes;
  const all = list ? listParameters(list, resource.noun) : [];
  return isEmbedded(resource) ? all.filter((each) => each.fixed !== undefined) : all;
}

/** Whether a record that has an update and no detail can be found by searching its list. */
function isFoundInList(resource: Found): boolean {
  const { routes, listed } = resource;
  const { id } = paramsOf(resource);
  if (routes.detail || !routes.update || !listed || id.length === 0 || id.some(({ field }) => !field)) return false;
  const needsFilter = parametersOf(resource).some((each) => each.isRequired && each.fixed === undefined);
  return !needsFilter && sharesFields(writtenShape(routes.update, resource), listed.shape);
}

export function canReadRecord(resource: Found): boolean {
  return resource.routes.detail !== undefined || isFoundInList(resource);
}

/** The count by POST that can give the list's total: a bare number, for a request with the same filters. */
export function countOf(resource: Found): Endpoint | undefined {
  const filters = parametersOf(resource).filter(
    ({ word }) => !/^(sort|order|offset|skip|limit|page|per_page|cursor)/.test(word),
  );
  const takes = (count: Endpoint, { name, in: place }: Parameter): boolean =>
    place === "body"
      ? count.body?.shape.properties.has(segmentsOf(name)[0] ?? "") === true
      : queryOf(count).some((each) => each.name === name);
  return resource.routes.list?.method === "POST"
    ? resource.postReads.find(
        (each) => each.answer?.type === "integer" && filters.every((filter) => takes(each, filter)),
      )
    : undefined;
}

/** The route of a list. By POST, its body starts with the objects that it requires. */
function listCall(resource: Found, endpoint: Endpoint): DeclaredCall {
  const path = pathFor(resource, endpoint, false);
  if (endpoint.method === "GET") return { method: "GET", path };
  const required = listAt(endpoint.body?.shape.get("required")).map(String);
  const objects = required.filter((name) => endpoint.body?.shape.at(name).type === "object");
  return { method: "POST", path, effect: "read-only", body: Object.fromEntries(objects.map((name) => [name, {}])) };
}

export function declareList(
  resource: Found,
  endpoint: Endpoint,
  likelySorts: readonly string[],
  guess: Guess,
): { declared: DeclaredCall; options: DeclaredResource["list"] } {
  const query = parametersOf(resource);
  const count = countOf(resource);
  const idField = paramsOf(resource).id[0]?.field ?? "id";
  const paging = findPaging({
    query,
    answer: (isEmbedded(resource) ? null : endpoint.answer) ?? Shape.ofValue(null),
    headers: endpoint.answerHeaders,
    idField,
  });
  const records_at = pointer(...(resource.listed?.at ?? []));
  const format = formatOf(resource);
  if (records_at !== "") guess(`A list's records are at ${records_at}.`);
  else if (endpoint.answer?.type !== "array")
    guess("The list's answer is not described as one. It is taken to be a bare list.");
  guess(describePaging(paging.http.pagination));
  return {
    declared: compact({
      ...listCall(resource, endpoint),
      count_path: count && pathFor(resource, count, false),
      description: isEmbedded(resource) ? undefined : endpoint.summary,
      http: { ...format, records_at, ...paging.http, ...successOf(endpoint, recordOf(resource), guess) },
    }),
    options: listOptions(query, paging, { likelySorts, isJsonApi: format?.format === "jsonapi" }, guess),
  };
}

/** A list by POST that filters by id can be asked for one record. Any other is searched. */
function detailFromList(resource: Found, list: Endpoint, guess: Guess): DeclaredCall {
  const [id, ...more] = paramsOf(resource).id;
  const words = ["", "s", "_any", "_in", "_eq"].map((ending) => snake(id?.field ?? "") + ending);
  const filter = parametersOf(resource).find((each) => each.in === "body" && words.includes(each.word));
  if (!id || !filter || more.length > 0) {
    guess("It has no route for one record, so its list is searched for the old values of a diff.");
    return { in_list: true };
  }
  guess(`One record is read by asking its list for ${filter.name}.`);
  const param = `{${id.name}:${id.field}}`;
  const call = listCall(resource, list);
  const body = withValue(call.body ?? {}, segmentsOf(filter.name), filter.shape.type === "array" ? [param] : param);
  const http = { record_at: pointer(...(resource.listed?.at ?? []), "0") };
  return compact({ ...call, body, query: fixedQuery(queryOf(list)), http });
}

export function declareDetail(resource: Found, guess: Guess): DeclaredCall | undefined {
  const { detail: endpoint, list } = resource.routes;
  if (!endpoint) return list && isFoundInList(resource) ? detailFromList(resource, list, guess) : undefined;
  const record_at = pointer(...(detailOf(resource)?.at ?? []));
  if (record_at !== "") guess(`One record is at ${record_at}.`);
  return compact<DeclaredCall>({
    method: "GET",
    path: pathFor(resource, endpoint, true),
    description: endpoint.summary,
    query: fixedQuery(queryOf(endpoint)),
    http: { ...formatOf(resource), record_at, ...successOf(endpoint, recordOf(resource), guess) },
  });
}
