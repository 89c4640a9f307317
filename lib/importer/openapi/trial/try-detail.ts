import { unwrapRecord } from "@/lib/connectors/http/answer";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Operation, Target } from "@/lib/contract/catalog";
import { fieldFor, pathValueFault, recordId } from "@/lib/contract/records/target";
import { fillTemplate } from "@/lib/contract/template";
import { canonicalText, textOf, valueOfField } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { Shape } from "@/lib/importer/openapi/document/shape";
import { findDetail } from "@/lib/importer/openapi/infer/envelope";
import { HANDLES } from "@/lib/importer/openapi/infer/identity";
import { Problem, pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { AppAnswer } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import type { Trying } from "./trying";

const ID_NAMES = ["id", "number", "iid", "uuid", "sid", "pk", ...HANDLES];
const MOST_FIELDS_TRIED = 5;

const detailOf = ({ resource }: Trying): Operation => resource.operations.detail as Operation;

/** A detail may say more or less than a list does, but what names the record must agree. */
function isSame(listed: JsonObject, read: JsonObject): boolean {
  const shared = Object.keys(listed).filter((name) => Object.hasOwn(read, name) && textOf(listed[name]) !== null);
  const naming = shared.filter((name) => ID_NAMES.includes(name));
  const agrees = (name: string): boolean => canonicalText(listed[name] ?? null) === canonicalText(read[name] ?? null);
  return naming.length > 0 ? naming.every(agrees) : shared.some(agrees);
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

/** The edits by which another field fills a parameter, in each route that has it. */
function refill({ declared }: Trying, param: string, field: string): Edit[] {
  const calls = [
    ...Object.entries(declared.operations ?? {}).map(([kind, call]) => ({
      at: ["operations", kind],
      path: call?.path,
    })),
    ...(declared.descriptor?.actions ?? []).map(({ path }, at) => ({ at: ["descriptor", "actions", `${at}`], path })),
  ];
  return calls.flatMap(({ at, path = "" }) => {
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
  if (record) return record;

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
      if (!found) continue;
      trying.correct(`A record is found by its "${field}".`, ...refill(trying, param.name, field));
      return found;
    }
  }
  if (answer && !isSuccess(answer)) throw trying.refusal(detailOf(trying), request(id), answer);
  throw new Problem(
    "app_rejected",
    "No field of a listed record leads back to it. Correct the detail's path in the Contract.",
  );
}
