import type { Operation, Target } from "@/lib/contract/catalog";
import { lackedParams } from "@/lib/contract/compile/build-operation";
import { belongsToParent } from "@/lib/contract/records/record";
import { textOf } from "@/lib/contract/values";
import { snake } from "@/lib/importer/words";
import { type JsonObject, own } from "@/lib/platform/json";
import type { HttpTrying } from "./http-trying";

type Way = Record<string, string>;

/** Each way in which these records may name their parent: a field that is about it, and holds its parameter or its id. */
function possibleWays({ resource }: HttpTrying, target: Target, record: JsonObject): Way[] {
  const { parent, parentMatch } = resource;
  const [param, ...more] = parent?.idParams ?? [];
  if (!parent || param === undefined || more.length > 0) return [];
  const noun = parent.key.replace(/.*_/, "");
  const values = new Map([[`{${param}}`, own(target.parent, param) ?? null]]);
  if (parent.operations.detail.supported)
    values.set(`{${param}:id}`, textOf(own(target.parentRecords ?? {}, param)?.id));
  const isAboutIt = (name: string): boolean =>
    snake(name).split("_").includes(noun) || parentMatch.flat().some(([field]) => field === name);
  return Object.keys(record)
    .filter(isAboutIt)
    .flatMap((name) =>
      [...values]
        .filter(([, value]) => value !== null && value === textOf(record[name]))
        .map(([pattern]) => ({ [name]: pattern })),
    );
}

/** The gateway hides a record that fails `parent_match`, so each that the App lists under a parent must pass it. */
export function tryParentMatch(trying: HttpTrying, target: Target, records: readonly JsonObject[]): void {
  const { resource } = trying;
  const strays = records.filter((record) => !belongsToParent(resource, record, target));
  const [stray] = strays;
  const hasMatches = strays.length < records.length;
  // A list whose route does not name the parent holds other parents' records too.
  const isMixed = lackedParams(resource, resource.operations.list as Operation).length > 0;
  if (!stray || (isMixed && hasMatches)) return;

  const holds = (way: Way, record: JsonObject): boolean =>
    belongsToParent({ ...resource, parentMatch: [Object.entries(way)] }, record, target);
  const way = isMixed
    ? undefined
    : possibleWays(trying, target, stray).find((each) => strays.every((record) => holds(each, record)));
  const [field = "", pattern] = Object.entries(way ?? {})[0] ?? [];
  if (way) {
    const ways = [...[trying.declared.parent_match ?? []].flat().filter((each) => hasMatches || !(field in each)), way];
    const message = `A record ${ways.length > 1 ? "also " : ""}belongs to its parent if "${field}" is ${pattern}.`;
    trying.correct(message, { path: ["parent_match"], value: ways.length > 1 ? ways : way });
  } else if (!hasMatches) {
    const message =
      "Its records do not name their parent as was guessed. Routes that lack the parent become unsupported.";
    trying.correct(message, { path: ["parent_match"] });
  }
}
