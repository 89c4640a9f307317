import type { DeclaredResource } from "@/lib/contract/schema/contract";
import type { Guess } from "@/lib/importer/report";
import { claim, compact, summarize } from "@/lib/importer/words";
import type { JsonObject } from "@/lib/platform/json";
import type { Paging } from "./pagination";
import { fixedQuery, type Parameter } from "./parameter";
import { isSecret, revealsSecrets } from "./secrets";
import type { Shape } from "./shape";
import { findSorts, type SortClues } from "./sorts";

const SEARCH = /^(filter_)?(q|query|search|search_(term|text|query|string)|keywords?|term)$/;
/** These change the form of the answer or of the request, and select no records. */
const NOT_A_FILTER =
  /^(fields?|expand|include|embed|select|populate|omit|opt_fields)($|_\w+$)|^(format|callback|pretty(_print)?|alt|envelope|method|sudo|use_?marker)$/;
const FILTER_TYPES = ["string", "integer", "number", "boolean", "array"];

/** A query's values all become text, so only what helps a caller to choose one is kept. */
export function querySchema(shape: Shape, isItem = false): JsonObject {
  const type = FILTER_TYPES.includes(shape.type) && !(isItem && shape.type === "array") ? shape.type : "string";
  const format = String(shape.get("format"));
  return {
    type,
    ...(type === "array" && { items: querySchema(shape.items, true) }),
    ...(/^date(-time)?$/.test(format) && type === "string" && { format }),
    ...(shape.choices.length > 0 && type !== "array" && { enum: shape.choices }),
  };
}

function filterName({ name, word, in: place }: Parameter): string {
  if (place === "body") return word;
  return name
    .replace(/^filters?\[(.+?)\]/, "$1")
    .replace(/\[(\w+)\]/g, "_$1")
    .replace(/\[\]$/, "");
}

/** An App that can be asked for "all" states gives fewer by default, and an agent would not know. */
function showAll(query: readonly Parameter[], guess: Guess): Record<string, string> {
  const state = query.find((each) => /^(state|status)$/.test(each.word));
  const { choices = [] } = state?.shape ?? {};
  // Without an enum, as in "One of open, closed or all".
  const listed = /\w["`']?(?:,|,? or|,? and) ["`']?(all)["`']?(?:[.,)]|$)/.exec(state?.description ?? "")?.[1];
  const all = choices.length > 0 ? choices.find((choice) => /^(all|any)$/i.test(String(choice))) : listed;
  if (!state || typeof all !== "string" || state.shape.get("default") === all) return {};
  guess(`Lists ask for ${state.name}=${all} unless a filter says otherwise, so that no record is missed.`);
  return { [state.name]: all };
}

export function listOptions(
  all: readonly Parameter[],
  paging: Paging,
  record: Omit<SortClues, "isPageable">,
  guess: Guess,
): NonNullable<DeclaredResource["list"]> {
  const query = all.filter((each) => !paging.used.includes(each));
  const { page_param, first_page, size_param } = paging.http.pagination;
  const isPageable = page_param === "page" && first_page === 0 && size_param === "size";
  const { sorts, used } = findSorts(query, { ...record, isPageable }, guess);
  const search = query.find((each) => SEARCH.test(each.word) && each.shape.isScalar);
  const isFilter = (each: Parameter): boolean =>
    each !== search &&
    !used.includes(each) &&
    each.shape.type !== "object" &&
    !(each.fixed !== undefined && each.shape.choices.length < 2) &&
    !(NOT_A_FILTER.test(each.word) && each.shape.type !== "boolean" && !each.isRequired) &&
    !isSecret(each.name, each.shape) &&
    !revealsSecrets(each.name);

  const taken = new Set<string>();
  const filters = query.filter(isFilter).map((each) => {
    const name = claim(taken, filterName(each), each.name);
    const isNeeded = each.isRequired && each.fixed === undefined;
    if (isNeeded) guess(`The App refuses a list without the filter "${name}".`);
    const schema = querySchema(each.shape);
    const filter = compact({
      param: name === each.name ? undefined : each.name,
      description: [isNeeded && "Required.", summarize(each.description)].filter(Boolean).join(" ") || undefined,
      schema: schema.type === "string" && Object.keys(schema).length === 1 ? undefined : schema,
      join: each.join ?? undefined,
    });
    return [name, filter];
  });
  // A list that requires a sort is asked for the first that it offers.
  const [firstSort] = used.some((each) => each.isRequired && each.fixed === undefined) ? Object.values(sorts) : [];
  return compact({
    query: { ...(firstSort?.asc ?? firstSort?.desc), ...fixedQuery(query), ...paging.query, ...showAll(query, guess) },
    search: search && { param: search.name },
    filters: Object.fromEntries(filters),
    sorts,
  });
}
