import { z } from "zod";
import { STANDARD_OPERATIONS, type StandardOperation } from "@/lib/contract/catalog";
import type { Tool } from "@/lib/contract/schema/mcp";
import { jsonObject, jsonPointer, key, name } from "@/lib/contract/schema/parts";
import { findDetail, findRecords } from "@/lib/importer/shapes/envelope";
import { asKey } from "@/lib/importer/words";
import { meaningOf, sharedPrefix } from "./tool-names";
import { argumentsOf, idArgument, namedId, outputOf, recordPlace, sameId } from "./tools";

const useSchema = z.strictObject({
  tool: name,
  id: jsonPointer.optional().describe("Where its arguments hold the record's id. Default: as their names suggest."),
  fixed: jsonObject.optional().describe('Arguments that are always sent, such as {"method": "get"}.'),
});
export type Use = z.output<typeof useSchema>;

export const pairingSchema = z.strictObject({
  key,
  list: useSchema.optional(),
  detail: useSchema.optional(),
  create: useSchema.optional(),
  update: useSchema.optional(),
  delete: useSchema.optional(),
});
/** The tools that list, read, create, update and delete one kind of record. */
export type Pairing = z.output<typeof pairingSchema>;

export const isRead = (kind: StandardOperation): boolean => kind === "list" || kind === "detail";

export function usesOf(pairing: Pairing): [StandardOperation, Use][] {
  return STANDARD_OPERATIONS.flatMap((kind) => (pairing[kind] ? [[kind, pairing[kind]] as const] : []));
}

type Candidates = Record<StandardOperation, Tool[]>;

function byNoun(tools: readonly Tool[], mayRead: (tool: Tool) => boolean): Map<string, Candidates> {
  const prefix = sharedPrefix(tools.map((tool) => tool.name));
  const named = tools.flatMap((tool) => {
    const meaning = meaningOf(tool.name, prefix);
    return meaning && isRead(meaning.kind) === mayRead(tool) ? [{ tool, ...meaning }] : [];
  });
  const groups = new Map<string, Candidates>();
  for (const { tool, kind, noun } of named.sort((a, b) => Number(a.isSearch) - Number(b.isSearch))) {
    const group = groups.get(noun) ?? { list: [], detail: [], create: [], update: [], delete: [] };
    group[kind].push(tool);
    groups.set(noun, group);
  }
  return groups;
}

/** Names alone pair too much: `edit_file` takes edits, which are no field of what `read_file` gives. */
function pair(noun: string, found: Candidates): Pairing | null {
  const own = (tool: Tool) => argumentsOf(tool, recordPlace(tool, noun));
  const detail = found.detail.find((tool) => idArgument(argumentsOf(tool), noun)) ?? found.detail[0];
  const [write] = [...found.update, ...found.delete];
  const id = detail ? idArgument(argumentsOf(detail), noun) : write && namedId(own(write), noun);
  const address = (detail ? argumentsOf(detail) : write ? own(write) : []).filter(({ word }) => word !== id?.word);
  const record = detail && findDetail(outputOf(detail), noun).shape;

  const isList = (tool: Tool): boolean =>
    (outputOf(tool).properties.size === 0 || findRecords(outputOf(tool), noun) !== null) &&
    argumentsOf(tool).every(
      (each) => !each.isRequired || each.fixed !== undefined || address.some(({ word }) => word === each.word),
    );
  const takesId = (tool: Tool): boolean => !id || sameId(own(tool), id, noun) !== undefined;
  const writesFields = (tool: Tool): boolean => {
    const fields = own(tool).filter((each) => each.word !== (id && sameId(own(tool), id, noun))?.word);
    return !record?.properties.size || fields.length === 0 || fields.some(({ word }) => record.find(word));
  };
  const chosen = {
    list: id && found.list.find(isList),
    detail,
    create: id && found.create[0],
    update: found.update.find((tool) => takesId(tool) && writesFields(tool)),
    delete: id && found.delete.find(takesId),
  };
  const uses = Object.entries(chosen).flatMap(([kind, tool]) => (tool ? [[kind, { tool: tool.name }]] : []));
  const canFindRecord = detail ?? (chosen.list && (chosen.update ?? chosen.delete));
  const key = noun === "tool" ? "tool_record" : asKey(noun, "record");
  return canFindRecord && uses.length > 1 ? { key, ...Object.fromEntries(uses) } : null;
}

/** The Resources that the tools' names suggest. A lone tool makes none, and only one that `mayRead` lists or reads. */
export function suggestPairings(tools: readonly Tool[], mayRead: (tool: Tool) => boolean): Pairing[] {
  return [...byNoun(tools, mayRead)].flatMap(([noun, found]) => pair(noun, found) ?? []);
}

/** What would be suggested if every tool that is named like a read were one. */
export function possiblePairings(tools: readonly Tool[]): Pairing[] {
  return suggestPairings(tools, (tool) => isRead(meaningOf(tool.name, [])?.kind ?? "update"));
}
