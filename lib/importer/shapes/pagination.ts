import type { DeclaredHttp, DeclaredQuery } from "@/lib/contract/schema/contract";
import { segmentsOf } from "@/lib/contract/values";
import { compact, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { Parameter } from "./parameter";
import type { Shape } from "./shape";

type Pagination = NonNullable<DeclaredHttp["pagination"]>;

/** What is known of a list: from the document, or from a real answer. */
export interface ListFacts {
  readonly query: readonly Parameter[];
  readonly answer: Shape;
  readonly headers: readonly string[];
  readonly idField: string;
}

const SIZE =
  /^(page_|pagination_)?(limit|size|per_?page|page_?size|page_?len(gth)?|max(_(results?|items|records|count))?|(items|results)_per_page|top|take|count|first|rows|per|num)$/;
const PAGE = /^(pagination_|current_)?(page|page_?(number|num|no|index)|p)$/;
const OFFSET = /^(page_|pagination_)?(offset|skip|skip_count|start|start_(at|index|position)|from)$/;
const CURSOR =
  /^(page_|next_|start_)*(cursor|marker|token|continuation(_token)?|continue|after|pagination_token|skip_?token|next|page_info)$/;
const LAST_ID = /^(page_)?(starting_after|start_after|since_id|after_id|from_id|last_id|after)$/;
const BACKWARDS = /^(page_)?(ending_before|before_id|until_id|before_cursor|max_id)$/;

const NEXT_CURSOR =
  /(^|_)(next_(page_)?(cursor|marker|token)|(end|after)_cursor|continuation(_token)?|continue|cursors?_(next|after)|next_(after|offset)|next_page_offset)$/;
const PLAIN_CURSOR = /(^|_)(cursor|page_token|after|next|next_page)$/;
const NEXT_URL = /(^|_)(next(_page)?_(url|uri|link|href)|links_next)$/;
const HAS_MORE = /(^|_)(has_(more|next)(_pages?|_results|_items)?|more|more_results)$/;
const TOTAL =
  /(^|_)total(_(count|entries|items|results|records|elements|size|rows))?$|^odata_count$|(record|item)s?_count$/;

type Leaf = { at: string; word: string; shape: Shape };

/** The plain values of an answer outside its records, the shallowest first. */
function leavesOf(answer: Shape): Leaf[] {
  const leaves: Leaf[] = [];
  let level: [string[], Shape][] = [[[], answer]];
  for (let depth = 0; depth < 3; depth++) {
    level = level.flatMap(([path, shape]) =>
      [...shape.properties].map(([name, each]): [string[], Shape] => [[...path, name], each]),
    );
    for (const [path, shape] of level) {
      if (shape.isScalar) leaves.push({ at: pointer(...path), word: snake(path.join("_")), shape });
    }
  }
  return leaves;
}

/** The members of an object such as `next`, each of which is named as the parameter that takes it. */
function nextValues(leaves: readonly Leaf[]): { at: string; name: string }[] {
  return leaves.flatMap(({ at }) => {
    const [holder = "", name = ""] = segmentsOf(at).slice(-2);
    return /^next(_page)?$/.test(snake(holder)) && name !== "" ? [{ at, name }] : [];
  });
}

/** What an answer holds that may be a cursor, with the name of the parameter that would most likely take it. */
export function possibleCursors(answer: Shape): { at: string; name: string }[] {
  const leaves = leavesOf(answer);
  const named = leaves.filter(({ word }) => NEXT_CURSOR.test(word));
  return [
    ...nextValues(leaves).filter(({ name }) => CURSOR.test(snake(name)) || LAST_ID.test(snake(name))),
    ...named.map(({ at }) => ({
      at,
      name: (segmentsOf(at).at(-1) ?? "").replace(/^next_?(.)/, (_, first) => first.toLowerCase()),
    })),
  ];
}

const isCounting = ({ shape, description }: Parameter): boolean =>
  /^(integer|number)$/.test(shape.type) ? !/timestamp|epoch|unix/i.test(description) : false;

/** Beside another size, "first" is where a page starts. */
function sizeOf(query: readonly Parameter[]): Parameter | undefined {
  const sizes = query.filter((each) => SIZE.test(each.word) && (isCounting(each) || /limit|page/.test(each.word)));
  return sizes.find(({ word }) => word !== "first") ?? sizes[0];
}

function largestSize({ shape, description }: Parameter): number | undefined {
  const said = /\b(?:max(?:imum)?(?: value| allowed)?(?: is| of|:)?|up to|between 1 and) `?(\d{1,5})\b/i.exec(
    description,
  )?.[1];
  const largest = Number(shape.get("maximum") ?? said);
  return Number.isSafeInteger(largest) && largest > 0 ? largest : undefined;
}

function startsAtZero({ shape, description }: Parameter): boolean {
  const start = shape.get("default") ?? shape.get("minimum");
  return start === undefined
    ? /\b(zero|0)[- ](based|indexed)|start\w* (at|from) (0|zero)/i.test(description)
    : Number(start) === 0;
}

function styleOf({ query, headers, idField }: ListFacts, leaves: readonly Leaf[]): Pagination {
  const param = (pattern: RegExp): Parameter | undefined =>
    query.find((each) => pattern.test(each.word) && each.shape.get("format") !== "date-time");
  const text = (pattern: RegExp): Leaf | undefined =>
    leaves.find(({ word, shape }) => pattern.test(word) && /^(string|unknown)$/.test(shape.type));
  const isUrl = ({ shape }: Leaf): boolean =>
    /^ur[il]/.test(String(shape.get("format"))) ||
    /^http/.test(String(shape.get("example"))) ||
    /\bur[il]\b/i.test(shape.description);

  const plain = text(PLAIN_CURSOR);
  const nextUrl = text(NEXT_URL) ?? leaves.find((leaf) => /(^|_)next(_page)?$/.test(leaf.word) && isUrl(leaf));
  const nextCursor =
    leaves.find(({ word }) => NEXT_CURSOR.test(word) && !word.endsWith("offset")) ??
    text(NEXT_CURSOR) ??
    (plain && !isUrl(plain) && !nextUrl ? plain : undefined);
  const isToken = (each: Parameter): boolean => !isCounting(each) && /token|cursor|opaque/i.test(each.description);
  const offset =
    query.find(
      (each) =>
        OFFSET.test(each.word) &&
        (isCounting(each) || (/offset|skip/.test(each.word) && !nextCursor && !isToken(each))),
    ) ?? query.find((each) => each.word === "first" && sizeOf(query) !== each);
  const page = param(PAGE);
  const cursor =
    param(CURSOR) ??
    query.find(
      (each) => /^(page|offset)$/.test(each.word) && each.shape.type === "string" && (nextCursor || isToken(each)),
    );
  const hasLink = headers.some((name) => name.toLowerCase() === "link");

  const nested = nextValues(leaves).flatMap(({ at, name }) => {
    const taker = query.find(
      (each) => each.word === snake(name) && (CURSOR.test(each.word) || LAST_ID.test(each.word)),
    );
    return taker ? [{ style: "cursor", cursor_param: taker.name, cursor_at: at } as const] : [];
  });

  if (nested[0] && !offset) return nested[0];
  if (offset) return { style: "offset", offset_param: offset.name };
  if (cursor && nextCursor) return { style: "cursor", cursor_param: cursor.name, cursor_at: nextCursor.at };
  if (nextUrl) return { style: "next_url", next_at: nextUrl.at };
  if (page && page !== cursor && !(cursor && hasLink))
    return { style: "page", page_param: page.name, ...(startsAtZero(page) && { first_page: 0 }) };
  if (hasLink) return { style: "link" };
  const lastId = param(LAST_ID);
  if (lastId) return { style: "last_id", cursor_param: lastId.name, ...(idField !== "id" && { id_field: idField }) };
  if (plain && /^(links_)?next$/.test(plain.word)) return { style: "next_url", next_at: plain.at };
  // A cursor that is not in the body can only come in a header.
  return { style: cursor ? "link" : "none" };
}

export function findTotal({ answer, headers }: Pick<ListFacts, "answer" | "headers">): DeclaredHttp {
  const counts = leavesOf(answer).filter(({ shape }) => /^(integer|number)$/.test(shape.type));
  // Alone, "count" may be the size of this page.
  const isWhole = answer.properties.has("next") && answer.properties.has("previous");
  const total = counts.find(
    ({ word, shape }) =>
      TOTAL.test(word) || (/(^|_)count$/.test(word) && (isWhole || /total/i.test(shape.description))),
  );
  return compact({
    total_at: total?.at,
    total_header: total ? undefined : headers.find((name) => /^[\w-]*total(-count)?$/i.test(name)),
  });
}

export interface Paging {
  readonly http: DeclaredHttp & { pagination: Pagination };
  /** Always sent. */
  readonly query: DeclaredQuery;
  /** The parameters that are about paging, and so are no filters. */
  readonly used: readonly Parameter[];
}

export function findPaging(facts: ListFacts): Paging {
  const leaves = leavesOf(facts.answer);
  const style = styleOf(facts, leaves);
  const size = sizeOf(facts.query);
  const largest = size && largestSize(size);
  const named = [style.page_param, style.offset_param, style.cursor_param];
  const used = facts.query.filter(
    (each) =>
      each === size ||
      each.word === "offset" ||
      named.includes(each.name) ||
      ([PAGE, CURSOR, BACKWARDS].some((pattern) => pattern.test(each.word)) &&
        each.shape.get("format") !== "date-time"),
  );
  // With no way to a second page, the one page must be as large as it can be.
  if (style.style === "none")
    return { http: { pagination: style, ...findTotal(facts) }, query: largest ? { [size.name]: largest } : {}, used };
  const has_more_at = leaves.find(({ word, shape }) => HAS_MORE.test(word) && shape.type === "boolean")?.at;
  const pagination = compact({
    ...style,
    size_param: size?.name,
    max_size: largest && largest !== 100 ? Math.min(largest, 500) : undefined,
    has_more_at,
  });
  return { http: { pagination, ...findTotal(facts) }, query: {}, used };
}

export function describePaging(pagination: Pagination): string {
  switch (pagination.style) {
    case "page":
      return `Pages are numbered by "${pagination.page_param ?? "page"}", from ${pagination.first_page ?? 1}.`;
    case "offset":
      return `Pages start at the offset in "${pagination.offset_param}".`;
    case "cursor":
      return `The cursor at ${pagination.cursor_at} is sent as "${pagination.cursor_param}".`;
    case "last_id":
      return `The last record's id is sent as "${pagination.cursor_param}".`;
    case "link":
      return "The Link header leads to the next page.";
    case "next_url":
      return `The URL at ${pagination.next_at} leads to the next page.`;
    case "none":
      return "No way to a second page is described, so one answer is taken to hold every record.";
  }
}
