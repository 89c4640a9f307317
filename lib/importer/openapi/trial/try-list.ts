import { unwrapRecords } from "@/lib/connectors/http/answer";
import { nextToken, pageRequest } from "@/lib/connectors/http/page-styles";
import { totalOf } from "@/lib/connectors/http/paging";
import type { Dialect, Operation, Target } from "@/lib/contract/catalog";
import { canonicalText, unique, valueAt } from "@/lib/contract/values";
import { parametersOf } from "@/lib/importer/openapi/document/parameters";
import { findRecords, successFlag } from "@/lib/importer/shapes/envelope";
import { describePaging, findPaging, findTotal, possibleCursors } from "@/lib/importer/shapes/pagination";
import { Shape } from "@/lib/importer/shapes/shape";
import { compact } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import type { HttpTrying } from "./http-trying";
import { tryParentMatch } from "./try-parent";

type Pagination = Dialect["pagination"];

/** Small, so that even a new App has a second page to check. */
const PAGE_SIZE = 3;
const SMALLEST_USUAL_PAGE = 5;
const MOST_SORTS_TRIED = 3;

const listOf = ({ resource }: HttpTrying): Operation => resource.operations.list as Operation;

/** Tells records apart without what changes by itself. */
const identify = (record: JsonObject | undefined): string => canonicalText(record?.id ?? record ?? null);

async function firstOf(trying: HttpTrying, request: AppRequest): Promise<string | null> {
  const answer = await trying.read(request);
  const records = isSuccess(answer) && valueAt(answer.body, listOf(trying).http.records_at);
  return Array.isArray(records) ? identify(records.find(isObject)) : null;
}

function checkEnvelope(trying: HttpTrying, request: AppRequest, answer: AppAnswer): void {
  const list = listOf(trying);
  const { body } = answer;
  const held = isSuccess(answer) ? valueAt(body, list.http.records_at) : undefined;
  if (held === null || Array.isArray(held)) return;
  const found = isSuccess(answer) && findRecords(Shape.ofValue(body), trying.resource.key.replace(/.*_/, ""));
  if (!found) throw trying.refusal(list, request, answer);
  const at = pointer(...found.at);
  trying.correct(at ? `A list's records are at ${at}.` : "A list is not wrapped.", {
    path: ["http", "records_at"],
    value: at,
  });
}

function checkPagingStyle(trying: HttpTrying, { body, headers }: AppAnswer): void {
  const { pagination, total_at, total_header } = listOf(trying).http;
  const names = Object.keys(headers).filter((name) => name !== "link" || /rel="?next/.test(headers.link ?? ""));
  const sent = [pagination.cursor_param, pagination.size_param].flatMap((name) =>
    name ? [{ name, in: "query" }] : [],
  );
  const facts = { query: parametersOf({}, sent, []), answer: Shape.ofValue(body), headers: names, idField: "id" };
  const place = pagination.cursor_at ?? pagination.next_at;
  const hasNoWayOn = place === undefined ? /^(none|link)$/.test(pagination.style) : valueAt(body, place) === undefined;
  const seen = findPaging(facts).http.pagination;
  // A null in an answer does not show what it would hold.
  const isShown =
    seen.style === "link" ? names.includes("link") : Boolean(valueAt(body, seen.cursor_at ?? seen.next_at ?? "/"));
  if (hasNoWayOn && isShown && (seen.style !== pagination.style || place !== undefined)) {
    const value = { ...seen, ...(pagination.max_size && { max_size: pagination.max_size }) };
    trying.correct(describePaging(seen), { path: ["http", "pagination"], value });
  }
  const [total] = Object.entries(findTotal(facts)) as [string, string][];
  if (total && total_at === undefined && total_header === undefined) {
    trying.correct(`The number of all records is in ${total[1]}.`, { path: ["http", total[0]], value: total[1] });
  }
}

/** Whether paging in this way leads from the first page to other records, or the first has them all. */
async function reachesTheRest(trying: HttpTrying, bare: AppRequest, pagination: Pagination): Promise<boolean> {
  const list = listOf(trying);
  const request = pageRequest(pagination, bare, null, PAGE_SIZE);
  const answer = await trying.read(request);
  const held = isSuccess(answer) && valueAt(answer.body, list.http.records_at);
  if (!Array.isArray(held)) return false;
  // Only a Connection can tell whether an address may be followed, so it is enough that there is one.
  if (pagination.style === "link") return /rel="?next/.test(answer.headers.link ?? "");
  if (pagination.style === "next_url") return Boolean(valueAt(answer.body, pagination.next_at ?? ""));
  const records = held.filter(isObject);
  const token = nextToken(pagination, { token: null, request, answer, records }, "");
  const first = token === null ? null : await firstOf(trying, pageRequest(pagination, bare, token, PAGE_SIZE));
  return first !== null && ![undefined, ...records].map(identify).includes(first);
}

function otherWaysToPage(
  { size_param, max_size, cursor_param }: Pagination,
  bare: AppRequest,
  { body }: AppAnswer,
): Pagination[] {
  const place = (name: string): string => (bare.method === "GET" ? name : pointer(name));
  const cursors = possibleCursors(Shape.ofValue(body)).flatMap(({ at, name }) =>
    unique([place(name), cursor_param ?? place("cursor")]).map(
      (param): Pagination => ({ style: "cursor", cursor_param: param, cursor_at: at }),
    ),
  );
  const usual: Pagination[] = [
    { style: "page", page_param: place("page") },
    { style: "offset", offset_param: place("offset") },
  ];
  return [...cursors, ...usual].map((way) => compact({ ...way, size_param, max_size }));
}

/** A list that seems whole may be only a first page, and the rest would never be seen. */
async function checkRest(trying: HttpTrying, bare: AppRequest, answer: AppAnswer, count: number): Promise<void> {
  const { http } = listOf(trying);
  const total = totalOf(http, answer);
  const isShort = total !== undefined && total > count;
  const isUnpaged = http.pagination.style === "none";
  const mayGoOn = isUnpaged && total === undefined && count >= SMALLEST_USUAL_PAGE;
  if ((!isShort && !mayGoOn) || (!isUnpaged && (await reachesTheRest(trying, bare, http.pagination)))) return;
  for (const value of otherWaysToPage(http.pagination, bare, answer)) {
    if (await reachesTheRest(trying, bare, value))
      return trying.correct(describePaging(value), { path: ["http", "pagination"], value });
  }
  if (isShort)
    trying.warning = `The App counts ${total} records and gave ${count}. No way to the rest was found, so check "pagination" in the Contract.`;
}

/** An App that says `"ok": true` will say `false` with the same status when it fails. */
function checkSuccess(trying: HttpTrying, { body }: AppAnswer): void {
  const at = successFlag(Shape.ofValue(body), null);
  const isOwnField = at !== undefined && trying.resource.fields.has(at.slice(1));
  if (at && !isOwnField && valueAt(body, at) === true && !listOf(trying).http.success)
    trying.correct(`A call has failed where ${at} is false.`, { path: ["http", "success"], value: { at } });
}

/** Starting at the wrong number would lose the first page, or end the list after it. */
async function checkFirstPage(trying: HttpTrying, bare: AppRequest): Promise<void> {
  const { pagination } = listOf(trying).http;
  if (pagination.style !== "page") return;
  const page = (number: string): Promise<string | null> => firstOf(trying, pageRequest(pagination, bare, number, 1));
  const [start, zero, one] = [await firstOf(trying, bare), await page("0"), await page("1")];
  const first_page = one === start ? 1 : zero === start ? 0 : undefined;
  if (first_page === undefined || first_page === (pagination.first_page ?? 1) || start === identify(undefined)) return;
  const value = { ...pagination, first_page };
  trying.correct(describePaging(value), { path: ["http", "pagination"], value });
}

async function checkSorts(trying: HttpTrying, target: Target, records: readonly JsonObject[]): Promise<void> {
  const { sorts } = trying.resource.list;
  const differs = (name: string): boolean =>
    new Set(records.map((record) => canonicalText((record[name] ?? null) as Json))).size > 1;
  for (const name of [...sorts.keys()]
    .filter((each) => sorts.has(`-${each}`) && differs(each))
    .slice(0, MOST_SORTS_TRIED)) {
    const first = (sort: string): Promise<string | null> =>
      firstOf(trying, trying.listRequest(listOf(trying), target, sort));
    if ((await first(name)) === (await first(`-${name}`))) {
      trying.correct(`The App does not sort by "${name}", so that is not offered.`, { path: ["list", "sorts", name] });
    }
  }
}

/** Reads a first page, and checks the guesses about the list against it. */
export async function tryList(trying: HttpTrying, target: Target): Promise<JsonObject[]> {
  const bare = trying.listRequest(listOf(trying), target);
  const answer = await trying.read(bare);
  checkEnvelope(trying, bare, answer);
  const records = unwrapRecords(listOf(trying), listOf(trying).http.records_at, answer);
  if (records.length === 0) return [];

  const small = await trying.read(pageRequest(listOf(trying).http.pagination, bare, null, PAGE_SIZE));
  checkPagingStyle(trying, isSuccess(small) ? small : answer);
  await checkFirstPage(trying, bare);
  const { pagination } = listOf(trying).http;
  await checkRest(trying, bare, answer, records.length);
  if (listOf(trying).http.pagination.style !== pagination.style) await checkFirstPage(trying, bare);
  checkSuccess(trying, answer);
  await checkSorts(trying, target, records);
  tryParentMatch(trying, target, records);
  return records;
}
