import type { StandardOperation } from "@/lib/contract/catalog";
import { checkJsonSchema } from "@/lib/contract/compile/check-json-schema";
import { pinnedInputSchema } from "@/lib/contract/compile/tool-calls";
import type { DeclaredCall, DeclaredResource } from "@/lib/contract/schema/contract";
import type { DeclaredMcp, Tool } from "@/lib/contract/schema/mcp";
import { valueAt, withValueAt } from "@/lib/contract/values";
import type { Guess } from "@/lib/importer/report";
import { findDetail, findRecords } from "@/lib/importer/shapes/envelope";
import { describeField, displayField, type Fields, readFields, urlField } from "@/lib/importer/shapes/fields";
import { fieldForParam } from "@/lib/importer/shapes/identity";
import { InputSchema } from "@/lib/importer/shapes/input-schema";
import { listOptions } from "@/lib/importer/shapes/list-options";
import { describePaging, findPaging, type Paging } from "@/lib/importer/shapes/pagination";
import { secretsIn, USUAL_SECRETS } from "@/lib/importer/shapes/secrets";
import { Shape } from "@/lib/importer/shapes/shape";
import { compact, humanize, singular, snake } from "@/lib/importer/words";
import { pointer } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import { isRead, type Pairing, type Use, usesOf } from "./pairing";
import { type Argument, argumentsOf, idArgument, inputOf, outputOf, placeOf, recordPlace, sameId } from "./tools";

/** A tool in one role, with the arguments that the role leaves open. */
type Role = { tool: Tool; use: Use; inputAt: readonly string[]; constants: JsonObject; open: Argument[] };
type Roles = Partial<Record<StandardOperation, Role>>;

/** How a record is found: by its id, and by whatever else its detail requires, such as a project. */
type Address = { key: string; noun: string; id: Argument | undefined; field: string; scope: Argument[] };

const NO_SHAPE = Shape.ofValue(null);
const put = (given: JsonObject, at: string, value: Json): JsonObject => withValueAt(given, at, value) as JsonObject;
const nameOf = ({ at }: Argument): string => at.at(-1) ?? "";

/** An input schema for the Contract, where the gateway cannot use the pinned one, as with a lookahead in a pattern. */
export function soundSchema(tool: Tool, input_at = ""): JsonObject | undefined {
  const pinned = pinnedInputSchema(tool, { input_at });
  if (pinned && checkJsonSchema(pinned).length === 0) return undefined;
  const schema = new InputSchema(pinned ?? {});
  return compact({ ...schema.convert(pinned ?? {}), type: "object", $defs: schema.defs });
}

function roleOf(kind: StandardOperation, use: Use, tool: Tool, noun: string): Role {
  const inputAt = kind === "create" || kind === "update" ? recordPlace(tool, noun) : [];
  const all = argumentsOf(tool, inputAt);
  const constants = all.reduce(
    (given, { at, fixed }) =>
      fixed === undefined || valueAt(given, pointer(...at)) !== undefined ? given : put(given, pointer(...at), fixed),
    use.fixed ?? {},
  );
  const open = all.filter(({ at }) => valueAt(constants, pointer(...at)) === undefined);
  return { tool, use, inputAt, constants, open };
}

const chosenId = ({ use, open }: Role): Argument | undefined => open.find((each) => placeOf(each) === use.id);

function addressOf(key: string, noun: string, roles: Roles, record: Shape): Address {
  const finder = roles.detail ?? roles.update ?? roles.delete;
  const id = finder && (chosenId(finder) ?? idArgument(finder.open, noun));
  const needed = (roles.detail ?? roles.list)?.open.filter((each) => each.isRequired && each !== id) ?? [];
  const isShared = ({ word }: Argument): boolean => finder?.open.some((each) => each.word === word) ?? false;
  const name = id?.shape.type === "array" ? singular(nameOf(id)) : id ? nameOf(id) : "id";
  const own = name.replace(new RegExp(`^${noun}_(?=.)`), "");
  const field =
    fieldForParam(record, noun, name, id) ?? (/(^|_)(id|uuid|pk)$/.test(snake(name)) || name === noun ? "id" : own);
  return { key, noun, id, field, scope: needed.filter((each) => isShared(each) && each.shape.isScalar) };
}

/** The arguments that the gateway fills, and those that are left for a caller. */
function fill(kind: StandardOperation, role: Role, address: Address): { given: JsonObject; left: Argument[] } {
  const { key, noun, id, field, scope } = address;
  const own = id && kind !== "list" && kind !== "create" && (chosenId(role) ?? sameId(role.open, id, noun));
  let given = role.constants;
  const left: Argument[] = [];
  // The id comes last, as it does in a path.
  for (const each of role.open.filter((other) => other !== own)) {
    const param = scope.find(({ word }) => word === each.word);
    if (param) given = put(given, pointer(...each.at), `{${nameOf(param)}}`);
    else left.push(each);
  }
  return { given: own ? put(given, placeOf(own), `{${key}:${field}}`) : given, left };
}

/** A link cannot be followed through a tool, so only the styles that send an argument remain. */
export function pagingOf(open: readonly Argument[], answer: Shape, idField: string): Paging & { mcp: DeclaredMcp } {
  const paging = findPaging({ query: open, answer, headers: [], idField });
  const { style, next_at: _, ...pagination } = paging.http.pagination;
  const isPaged = style !== "none" && style !== "link" && style !== "next_url";
  const mcp = compact({ pagination: isPaged ? { style, ...pagination } : undefined, total_at: paging.http.total_at });
  return { ...paging, mcp };
}

/** A tool that takes `pageToken` will most likely answer with `nextPageToken`. */
function likelyAnswer(open: readonly Argument[]): Shape {
  const cursor = open.find(({ word }) => /^(cursor|page_token)$/.test(word));
  const name = cursor && `next_${cursor.word}`;
  const isCamel = open.some((each) => /[a-z][A-Z]/.test(nameOf(each)));
  return name
    ? Shape.ofValue({ [isCamel ? name.replace(/_(.)/g, (_, first) => first.toUpperCase()) : name]: "" })
    : NO_SHAPE;
}

function declareList(role: Role, address: Address, guess: Guess): [DeclaredCall, DeclaredResource["list"]] {
  const { given, left } = fill("list", role, address);
  const answer = outputOf(role.tool);
  const records_at = pointer(...(findRecords(answer, address.noun)?.at ?? [])) || undefined;
  const paging = pagingOf(left, answer.properties.size > 0 ? answer : likelyAnswer(left), address.field);
  // Should the cursor be elsewhere, a small first page would pass for the whole list.
  if (!role.tool.output_schema && paging.mcp.pagination?.style === "cursor") delete paging.mcp.pagination.size_param;
  guess(records_at ? `A list's records are at ${records_at}.` : "A list is taken to be the answer's only array.");
  guess(describePaging(paging.mcp.pagination ?? { style: "none" }));
  return [
    compact({
      tool: role.tool.name,
      effect: "read-only",
      arguments: given,
      mcp: compact({ records_at, ...paging.mcp }),
    }),
    listOptions(left, paging, { likelySorts: [], isJsonApi: false }, guess),
  ];
}

/** A result that is one string, named as an update's argument is, is that field's text: a file's `content`. */
function textFieldOf(detail: Role, update: Role | undefined): string | undefined {
  const [[name, shape] = [], ...more] = outputOf(detail.tool).properties;
  const isWritten = update?.open.some((each) => nameOf(each) === name);
  return more.length === 0 && shape?.type === "string" && isWritten ? name : undefined;
}

function declareDetail(role: Role, update: Role | undefined, address: Address, guess: Guess): DeclaredCall {
  const record_at = pointer(...findDetail(outputOf(role.tool), address.noun).at) || undefined;
  if (record_at) guess(`One record is at ${record_at}.`);
  const text_field = textFieldOf(role, update);
  if (text_field) guess(`The text that ${role.tool.name} gives is a record's "${text_field}".`);
  const { given } = fill("detail", role, address);
  const mcp: DeclaredMcp = text_field ? { result: "text", text_field } : compact({ record_at });
  return compact({ tool: role.tool.name, effect: "read-only", arguments: given, mcp });
}

type Write = { call: DeclaredCall; inputs: Argument[]; schema: JsonObject | undefined };

function declareWrite(kind: StandardOperation, role: Role, address: Address, guess: Guess): Write {
  const { given, left } = fill(kind, role, address);
  const input_at = pointer(...role.inputAt) || undefined;
  const inputs = kind === "delete" ? [] : left.filter(({ at }) => at.length > role.inputAt.length);
  const unsent = left.filter((each) => !inputs.includes(each));
  for (const each of unsent.filter(({ isRequired }) => isRequired))
    guess(`${role.tool.name} requires "${nameOf(each)}", which nothing fills. Give it as a fixed argument.`);
  if (input_at) guess(`The input of ${role.tool.name} goes at ${input_at}.`);
  const replaces = kind === "update" && inputs.length > 1 && inputs.every(({ isRequired }) => isRequired);
  if (replaces) guess(`${role.tool.name} requires every field, so those that are not changed are sent as they are.`);
  return {
    call: compact({
      tool: role.tool.name,
      arguments: given,
      mcp: compact({ input_at }),
      replaces: replaces || undefined,
    }),
    inputs,
    schema: kind === "delete" ? undefined : soundSchema(role.tool, input_at),
  };
}

function declareFields(records: Shape[], inputs: Argument[], roles: Roles, address: Address, guess: Guess): Fields {
  const { id, field } = address;
  const fields = readFields(records);
  const isDescribed = fields.size > 0;
  if (!isDescribed) guess("Its records are not described, so they are shown whole.");
  // An id is sent in the type of its field, so that must be the type which the tool takes.
  const sent = id?.shape.type === "array" ? id.shape.items : id?.shape;
  if (sent) fields.set(field, compact({ ...fields.get(field), type: describeField(field, sent).type }));
  for (const each of isDescribed ? [] : inputs) {
    const { type, format, enum: choices } = describeField(nameOf(each), each.shape);
    if (!fields.has(nameOf(each))) fields.set(nameOf(each), compact({ type, format, enum: choices }));
  }
  const written = [roles.create, roles.update].flatMap((role) => (role ? [inputOf(role.tool)] : []));
  const secrets = new Set([...secretsIn([...records, ...written]), ...(isDescribed ? [] : USUAL_SECRETS)]);
  secrets.delete(field);
  for (const name of secrets) fields.set(name, { hidden: true });
  if (secrets.size > 0) guess(`Hidden, because they look like secrets: ${[...secrets].join(", ")}.`);
  return fields;
}

export function declareResource(
  appKey: string,
  pairing: Pairing,
  tools: ReadonlyMap<string, Tool>,
  guess: Guess,
): DeclaredResource {
  const { key } = pairing;
  const noun = singular(key);
  const roles: Roles = {};
  for (const [kind, use] of usesOf(pairing)) {
    const tool = tools.get(use.tool);
    if (tool) roles[kind] = roleOf(kind, use, tool, noun);
  }
  const records = [
    roles.detail && findDetail(outputOf(roles.detail.tool), noun).shape,
    roles.list && findRecords(outputOf(roles.list.tool), noun)?.shape,
  ].filter((shape) => shape !== undefined);
  const address = addressOf(key, noun, roles, records.find((each) => each.properties.size > 0) ?? NO_SHAPE);
  if (address.id) guess(`A record's "${address.field}" is its id, and is sent as "${nameOf(address.id)}".`);

  const [list, options] = roles.list ? declareList(roles.list, address, guess) : [];
  const isInList = !roles.detail && list && address.id;
  if (isInList) guess("It has no tool for one record, so its list is searched for the old values of a diff.");
  const detail = roles.detail
    ? declareDetail(roles.detail, roles.update, address, guess)
    : isInList && { in_list: true };
  const writes: Partial<Record<StandardOperation, Write>> = {};
  for (const [kind] of usesOf(pairing))
    if (roles[kind] && !isRead(kind)) writes[kind] = declareWrite(kind, roles[kind], address, guess);

  const inputs = Object.values(writes).flatMap((write) => write.inputs);
  const fields = declareFields(records, inputs, roles, address, guess);
  const title = humanize(key);
  const permissions = Object.keys(writes).map((kind) => [kind, `${appKey}.${key}.${kind}`]);
  const isNamedById = fields.get(address.field)?.type === "string" && address.field !== "id";
  return compact({
    key,
    model: { name: title.replace(/ (.)/g, (_, letter) => letter.toUpperCase()) },
    permissions: { read: `${appKey}.${key}.read`, ...Object.fromEntries(permissions) },
    operations: compact({
      list,
      detail: detail || undefined,
      create: writes.create?.call,
      update: writes.update?.call,
      delete: writes.delete?.call,
    }),
    list: options,
    descriptor: compact({
      title,
      display_field: displayField(fields, noun) ?? (isNamedById ? address.field : undefined),
      url_field: urlField(fields),
      fields: Object.fromEntries(fields),
      mutation: compact({ create_input_schema: writes.create?.schema, update_input_schema: writes.update?.schema }),
    }),
  });
}
