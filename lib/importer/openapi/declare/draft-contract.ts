import type { Contract, NotOffered } from "@/lib/contract/schema/contract";
import { appKeyOf } from "@/lib/importer/app-key";
import type { Hints } from "@/lib/importer/hints";
import { connectionHints, credentialNames } from "@/lib/importer/openapi/connection-hints";
import { endpointsOf } from "@/lib/importer/openapi/document/endpoints";
import { anchorOf, anchorOfFound } from "@/lib/importer/openapi/infer/anchor";
import { findResources } from "@/lib/importer/openapi/infer/find-resources";
import type { Found } from "@/lib/importer/openapi/infer/found";
import { chooseKeys, paramsOf } from "@/lib/importer/openapi/infer/names";
import { RouteTable } from "@/lib/importer/openapi/infer/route-table";
import { borrowRoutes } from "@/lib/importer/openapi/infer/shallow-nesting";
import { findWhoAmI } from "@/lib/importer/openapi/infer/who-am-i";
import type { Note } from "@/lib/importer/report";
import { objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import { summarize } from "@/lib/importer/words";
import type { JsonObject } from "@/lib/platform/json";
import { countOf } from "./declare-reads";
import { declareResource, declareWrites, guessAbout } from "./declare-resource";
import { factorHttp } from "./factor-http";
import type { Importing } from "./importing";
import { noActions, placeActions } from "./place-actions";

const FILLER =
  /\b(the|openapi definition|(open|rest(ful)?|web|http|public) ?api|api|rest|swagger|reference|documentation|specification|v?\d+(\.\d+)*)\b/gi;

function nameOf(root: JsonObject): string {
  const title = summarize(objectAt(root.info).title) ?? "";
  return (
    title
      .replace(FILLER, "")
      .replace(/\s+/g, " ")
      .replace(/^[\s\p{P}]+|[\s\p{Pd}:,.]+$|\(\s*\)/gu, "")
      .trim()
      .slice(0, 100) || "App"
  );
}

function postReadNotes({ routes: { list }, postReads }: Found, about: string): Note[] {
  return [...(list?.method === "POST" ? [list] : []), ...postReads].map(({ label, path }) => {
    const answer = /count/i.test(path.segments.at(-1) ?? "") ? "a count" : "a list of these records";
    return { kind: "read_only", about, message: `${label} is named like a read, and answers with ${answer}.` };
  });
}

/** `earlier` is a Contract whose keys are kept for the Resources that it has. */
export function draftContract(
  root: JsonObject,
  notes: Note[],
  options: { key?: string; earlier?: Contract },
): { contract: Contract; hints: Hints } {
  const notOffered: NotOffered[] = [];
  const table = new RouteTable(endpointsOf(root, credentialNames(root), notes, notOffered));
  const hints = connectionHints(root, table.endpoints, guessAbout({ notes }, "Connection"));
  const resources = borrowRoutes(findResources(table), table, (parent) => paramsOf(parent).id[0]?.field ?? "id");

  const earlierKeys = new Map(options.earlier?.resources?.map((each) => [anchorOf(each), each.key]));
  const anchors = new Set<string | undefined>(resources.map(anchorOfFound));
  const reserved = [...earlierKeys].filter(([anchor]) => anchors.has(anchor)).map(([, key]) => key);
  const byNoun = new Map<string, Found[]>();
  for (const each of resources) byNoun.set(each.noun, [...(byNoun.get(each.noun) ?? []), each]);
  const name = nameOf(root);
  const importing: Importing = {
    root,
    table,
    notes,
    notOffered,
    byNoun,
    appKey: options.key ?? appKeyOf(name),
    keys: chooseKeys(resources, (each) => earlierKeys.get(anchorOfFound(each)), reserved),
    settled: new Set(
      resources.flatMap((each) =>
        [each.routes.list, each.routes.detail, countOf(each)].filter((each) => each !== undefined),
      ),
    ),
  };

  const writes = resources.map((each) => declareWrites(importing, each));
  const actions = placeActions(importing, resources);
  const contract = factorHttp({
    contract: 1,
    key: importing.appKey,
    name,
    description: summarize(textAt(objectAt(root.info).description)),
    who_am_i: findWhoAmI(root, table, guessAbout({ notes }, "Connection")),
    resources: resources.map((each, at) =>
      declareResource(importing, each, writes[at] ?? {}, actions.get(each) ?? noActions()),
    ),
    tools: actions.get(null)?.declared,
    not_offered: notOffered.length > 0 ? notOffered : undefined,
  });
  notes.unshift(...resources.flatMap((each) => postReadNotes(each, importing.keys.get(each) ?? "")));
  return { contract, hints };
}
