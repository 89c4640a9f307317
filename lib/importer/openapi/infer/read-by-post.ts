import { answersJson, type Endpoint, nameOf } from "@/lib/importer/openapi/document/endpoints";
import { queryOf } from "@/lib/importer/openapi/document/parameters";
import { ANY } from "@/lib/importer/openapi/document/route-path";
import { findDetail, findRecords, type Held } from "@/lib/importer/shapes/envelope";
import { listAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import type { Shape } from "@/lib/importer/shapes/shape";
import { singular, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import { nounOf } from "./found";
import type { RouteTable } from "./route-table";

// A POST that is taken to only read runs without approval. So its name and its answer must both say so.

/** The last word of its path. Of several, the earliest makes the list. */
export const SEARCH_WORDS = ["filter", "search", "query", "list", "find", "paginate"];
const WRITES = /(^|_)(create|add|save|update|delete|remove|set|run|execute|start|submit)s?(_|$)/;
/** Members of a body that only group others. */
const GROUP = /^(filters?|where|criteria|pagination|paging|options)$/;
const DEEPEST_PARAMETER = 4;
const MOST_PARAMETERS = 100;

function harmlessPost(table: RouteTable, collection: readonly string[], word: string): Endpoint | undefined {
  const post = [word, word.replace(/^./, (first) => first.toUpperCase())]
    .map((each) => table.at("POST", [...collection, each]))
    .find(Boolean);
  if (!post || !answersJson(post) || (post.body && !/json|\*/.test(post.body.mediaType))) return undefined;
  // In "read flow runs", "runs" is no verb.
  const nouns = collection.flatMap((each) => snake(each).split("_").map(singular));
  const said = nameOf(post)
    .split("_")
    .filter((each) => !nouns.includes(singular(each)));
  const isWrite = WRITES.test(said.join("_")) || post.statuses.some((status) => /^20[12]$/.test(status));
  return isWrite ? undefined : post;
}

/** The POSTs below a collection that answer with a list of its records. */
export function searchesAt(table: RouteTable, collection: readonly string[]): { post: Endpoint; listed: Held }[] {
  const noun = nounOf(collection);
  const detail = table.detailAt([...collection, ANY])?.answer;
  const record = (detail && findDetail(detail, noun).shape) ?? table.listAt(collection)?.shape;
  return SEARCH_WORDS.flatMap((word) => {
    const post = harmlessPost(table, collection, word);
    const listed = post?.answer && !post.answer.find("id") ? findRecords(post.answer, noun, record) : null;
    if (!post || !listed) return [];
    const names = [...listed.shape.names.slice(0, 1), ...listed.at].map((name) =>
      singular(snake(name).replace(/_response$/, "")),
    );
    return (record?.properties.size ? record.isLike(listed.shape) : names.includes(noun)) ? [{ post, listed }] : [];
  });
}

/** The POST below a collection that answers with a number and nothing else. */
export function countAt(table: RouteTable, collection: readonly string[]): Endpoint | undefined {
  const post = harmlessPost(table, collection, "count");
  const [only, ...more] = post?.answer?.properties ?? [];
  const count = only && more.length === 0 && /count|total/i.test(only[0]) ? only[1] : post?.answer;
  return count?.type === "integer" ? post : undefined;
}

function parametersIn(shape: Shape, noun: string, path: readonly string[], isRequired: boolean): Parameter[] {
  const isOwn = (name: string): boolean =>
    [singular(name), snake(name)].some((each) => [noun, `${noun}_filter`].includes(each));
  const members = [...shape.properties];
  // Beside a group of filters on the record itself, the groups on other kinds of record would only drown it.
  const hasOwn = path.length === 0 && members.some(([name, each]) => isOwn(name) && each.type === "object");
  return members.flatMap(([name, member]) => {
    const at = [...path, name];
    const isNeeded = isRequired && listAt(shape.get("required")).includes(name);
    if (member.type === "object") {
      const isWanted = !hasOwn || isOwn(name) || GROUP.test(name) || /^(sort|order)/.test(name);
      return isWanted && at.length < DEEPEST_PARAMETER ? parametersIn(member, noun, at, isNeeded) : [];
    }
    if (member.type === "array" && !member.items.isScalar) return [];
    const word = snake(
      at.filter((each, depth) => depth === path.length || !(GROUP.test(each) || isOwn(each))).join("_"),
    );
    const stated = member.choices.length === 1 ? member.choices[0] : member.get("default");
    const fixed = isNeeded && typeof stated !== "object" ? stated : undefined;
    const { description } = member;
    return [
      { name: pointer(...at), word, in: "body", isRequired: isNeeded, description, shape: member, join: null, fixed },
    ];
  });
}

/** What a list can be asked. A value in its body is named by its JSON Pointer. */
export function listParameters(list: Endpoint, noun: string): Parameter[] {
  const inBody = list.body ? parametersIn(list.body.shape, noun, [], true) : [];
  const depthOf = ({ name }: Parameter): number => Math.min(name.split("/").length, 3);
  return [...queryOf(list), ...inBody.sort((a, b) => depthOf(a) - depthOf(b)).slice(0, MOST_PARAMETERS)];
}
