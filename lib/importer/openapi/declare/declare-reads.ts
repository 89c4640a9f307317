import type { DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import type { Endpoint } from "@/lib/importer/openapi/document/endpoints";
import { fixedQuery, queryOf } from "@/lib/importer/openapi/document/parameters";
import { wordsOf } from "@/lib/importer/openapi/document/route-path";
import { Shape } from "@/lib/importer/openapi/document/shape";
import { detailOf, type Found, sentRecord } from "@/lib/importer/openapi/infer/found";
import { isResourceObject, typeOf } from "@/lib/importer/openapi/infer/json-api";
import { listOptions } from "@/lib/importer/openapi/infer/list-options";
import { paramsOf, pathFor } from "@/lib/importer/openapi/infer/names";
import { describePaging, findPaging } from "@/lib/importer/openapi/infer/pagination";
import type { Guess } from "@/lib/importer/report";
import { compact } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";

function formatOf(resource: Found): DeclaredCall["http"] {
  const record = sentRecord(resource);
  if (!isResourceObject(record)) return {};
  return { format: "jsonapi", jsonapi_type: typeOf(record) ?? wordsOf(resource.collection).at(-1) };
}

export function declareList(
  resource: Found,
  endpoint: Endpoint,
  likelySorts: readonly string[],
  guess: Guess,
): { declared: DeclaredCall; options: DeclaredResource["list"] } {
  const query = queryOf(endpoint);
  const idField = paramsOf(resource).id[0]?.field ?? "id";
  const paging = findPaging({
    query,
    answer: endpoint.answer ?? Shape.ofValue(null),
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
      method: "GET",
      path: pathFor(resource, endpoint, false),
      description: endpoint.summary,
      http: { ...format, records_at, ...paging.http },
    }),
    options: listOptions(query, paging, { likelySorts, isJsonApi: format?.format === "jsonapi" }, guess),
  };
}

export function declareDetail(resource: Found, endpoint: Endpoint, guess: Guess): DeclaredCall {
  const record_at = pointer(...(detailOf(resource)?.at ?? []));
  if (record_at !== "") guess(`One record is at ${record_at}.`);
  return compact({
    method: "GET",
    path: pathFor(resource, endpoint, true),
    description: endpoint.summary,
    query: fixedQuery(queryOf(endpoint)),
    http: { ...formatOf(resource), record_at },
  });
}
