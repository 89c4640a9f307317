import { unwrapRecord } from "@/lib/connectors/http/answer";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Operation, Target } from "@/lib/contract/catalog";
import { isHidden } from "@/lib/contract/hidden";
import { fieldFor, pathValueFault, recordId } from "@/lib/contract/records/target";
import type { DeclaredCall } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { fillTemplate } from "@/lib/contract/template";
import { canonicalText, textOf, valueOfField } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { findDetail } from "@/lib/importer/shapes/envelope";
import { HANDLES } from "@/lib/importer/shapes/identity";
import { namesSecret } from "@/lib/importer/shapes/secrets";
import { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import { Problem, pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import type { Trying } from "./trying";

const ID_NAMES = ["id", "number", "iid", "uuid", "sid", "pk", ...HANDLES];
const MOST_FIELDS_TRIED = 5;

const detailOf = ({ resource }: Trying): Operation => resource.operations.detail as Operation;

const isNaming = (name: string): boolean => ID_NAMES.includes(snake(name)) || /_(s?id|number)$/.test(snake(name));

/** A number and an id coincide for many records, and reading one of those would prove nothing about which is the id. */
export function mostTelling(listed: readonly JsonObject[]): JsonObject | undefined {
  const distinct = (record: JsonObject): number =>
    new Set(
      Object.keys(record)
        .filter(isNaming)
        .map((name) => textOf(record[name])),
    ).size;
  const middle = Math.floor(listed.length / 2);
  return [...listed.slice(middle), ...listed.slice(0, middle)].sort((a, b) => distinct(b) - distinct(a))[0];
}

/** A detail may say more or less than a list does, but what names the record must agree. */
function isSame(listed: JsonObject, read: JsonObject): boolean {
  const shared = Object.keys(listed).filter((name) => Object.hasOwn(read, name) && textOf(listed[name]) !== null);
  const naming = shared.filter(isNaming);
  const agrees = (name: string): boolean => textOf(listed[name]) === textOf(read[name]);
  return naming.length > 0 ? naming.every(agrees) : shared.some(agrees);
}

/** The gateway holds back a weak ETag unless it is told that the App wants one. */
function checkEtag(trying: Trying, { headers }: AppAnswer): void {
  if (!headers.etag?.startsWith("W/")) return;
  const edits = callsOf(trying)
    .filter(({ call }) => call?.if_match === true)
    .map(({ at }) => ({ path: [...at, "if_match"], value: "weak" }));
  if (edits.length > 0) trying.correct("The App takes If-Match and gives weak ETags, so those are sent.", ...edits);
}

/** Whatever differs between two reads of one record has changed by itself, and would be reported after each write. */
async function checkVolatile(trying: Trying, request: AppRequest, first: JsonObject): Promise<void> {
  const answer = await trying.read(request);
  const second = isSuccess(answer) ? unwrapRecord(trying.resource, detailOf(trying), answer) : null;
  const { fields, hidden, operations } = trying.resource;
  const writable = propertiesOf(operations.update.supported ? operations.update.inputSchema : null);
  const moving = Object.keys(second ?? {})
    .filter((name) => !writable.includes(name) && !fields.get(name)?.declared.volatile && !isHidden(hidden, name))
    .filter(
      (name) => canonicalText(first[name] ?? null) !== canonicalText(second?.[name] ?? null) && !namesSecret(name),
    );
  const edits = moving.map((name) => ({ path: ["descriptor", "fields", name, "volatile"], value: true }));
  if (edits.length > 0)
    trying.correct(`These changed between two reads, and so by themselves: ${moving.join(", ")}.`, ...edits);
}

function recordIn(trying: Trying, answer: AppAnswer, listed: JsonObject | null): JsonObject | null {
  if (!isSuccess(answer)) return null;
  const detail = detailOf(trying);
  const at = pointer(...findDetail(Shape.ofValue(answer.body), trying.resource.key.replace(/.*_/, "")).at);
  for (const record_at of [detail.http.record_at, at]) {
    const record = unwrapRecord(trying.resource, { ...detail, http: { ...detail.http, record_at } }, answer);
    if (!record || (listed && !isSame(listed, record))) continue;
    if (record_at !== detail.http.record_at) {
      trying.correct(at ? `One record is at ${at}.` : "One record is not wrapped.", {
        path: ["http", "record_at"],
        value: at,
      });
    }
    return record;
  }
  return null;
}

function callsOf({ declared }: Trying): { at: string[]; call?: DeclaredCall }[] {
  return [
    ...Object.entries(declared.operations ?? {}).map(([kind, call]) => ({ at: ["operations", kind], call })),
    ...(declared.descriptor?.actions ?? []).map((call, at) => ({ at: ["descriptor", "actions", `${at}`], call })),
  ];
}

/** The edits by which another field fills a parameter, in each route that has it. */
function refill(trying: Trying, param: string, field: string): Edit[] {
  return callsOf(trying).flatMap(({ at, call: { path = "" } = {} }) => {
    const value = fillTemplate(path, (each) => {
      const filler = each.name === param ? field : each.field;
      return `{${each.name}${filler ? `:${filler}` : ""}}`;
    });
    return value === path ? [] : [{ path: [...at, "path"], value }];
  });
}

/** Reads a listed record by its id. Where that gives no record or another one, other fields are tried as the id. */
export async function tryDetail(trying: Trying, target: Target, listed: JsonObject | null): Promise<JsonObject> {
  const request = (id: string | null) => buildRequest(trying.resource, detailOf(trying), { ...target, id });
  const id = listed && recordId(trying.resource, listed);
  const answer = id !== null || !listed ? await trying.read(request(id)) : null;
  const record = answer && recordIn(trying, answer, listed);
  if (answer) checkEtag(trying, answer);
  if (record) {
    if (trying.resource.operations.update.supported) await checkVolatile(trying, request(id), record);
    return record;
  }

  const [param, ...more] = trying.resource.idFields;
  if (listed && param && more.length === 0) {
    const shape = Shape.ofValue(listed);
    const names = [
      ...ID_NAMES.flatMap((name) => shape.find(name) ?? []),
      ...Object.keys(listed).filter((name) => /(id|name)$/i.test(name)),
    ];
    const others = [...new Set(names)].filter(
      (name) => name !== fieldFor(param, listed) && /^[\w-]+$/.test(name) && !trying.resource.hidden.has(name),
    );
    for (const field of others.slice(0, MOST_FIELDS_TRIED)) {
      const value = textOf(valueOfField(listed, field)) ?? "";
      const found = !pathValueFault(value) && recordIn(trying, await trying.read(request(value)), listed);
      const edits = refill(trying, param.name, field);
      if (!found || edits.length === 0) continue;
      trying.correct(`A record is found by its "${field}".`, ...edits);
      return found;
    }
  }
  if (answer && !isSuccess(answer)) throw trying.refusal(detailOf(trying), request(id), answer);
  throw new Problem(
    "app_rejected",
    "No field of a listed record leads back to it. Correct the detail's path in the Contract.",
  );
}
