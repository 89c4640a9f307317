import { unwrapRecord } from "@/lib/connectors/http/answer";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Operation, Target } from "@/lib/contract/catalog";
import { isHidden } from "@/lib/contract/hidden";
import { pathValueFault, recordId } from "@/lib/contract/records/target";
import type { DeclaredCall } from "@/lib/contract/schema/contract";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { fillTemplate } from "@/lib/contract/template";
import { canonicalText, textOf, valueOfField } from "@/lib/contract/values";
import type { Edit } from "@/lib/importer/correction";
import { findDetail } from "@/lib/importer/shapes/envelope";
import { namesSecret } from "@/lib/importer/shapes/secrets";
import { Shape } from "@/lib/importer/shapes/shape";
import { idCandidates, isSame } from "@/lib/importer/trial/same-record";
import { Problem, pointer } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import type { HttpTrying } from "./http-trying";

const detailOf = ({ resource }: HttpTrying): Operation => resource.operations.detail as Operation;

/** The gateway holds back a weak ETag unless it is told that the App wants one. */
function checkEtag(trying: HttpTrying, { headers }: AppAnswer): void {
  if (!headers.etag?.startsWith("W/")) return;
  const edits = callsOf(trying)
    .filter(({ call }) => call?.if_match === true)
    .map(({ at }) => ({ path: [...at, "if_match"], value: "weak" }));
  if (edits.length > 0) trying.correct("The App takes If-Match and gives weak ETags, so those are sent.", ...edits);
}

/** Whatever differs between two reads of one record has changed by itself, and would be reported after each write. */
async function checkVolatile(trying: HttpTrying, request: AppRequest, first: JsonObject): Promise<void> {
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

function recordIn(trying: HttpTrying, answer: AppAnswer, listed: JsonObject | null): JsonObject | null {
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

function callsOf({ declared }: HttpTrying): { at: string[]; call?: DeclaredCall }[] {
  return [
    ...Object.entries(declared.operations ?? {}).map(([kind, call]) => ({ at: ["operations", kind], call })),
    ...(declared.descriptor?.actions ?? []).map((call, at) => ({ at: ["descriptor", "actions", `${at}`], call })),
  ];
}

/** The edits by which another field fills a parameter, in each route that has it. */
function refill(trying: HttpTrying, param: string, field: string): Edit[] {
  return callsOf(trying).flatMap(({ at, call: { path = "" } = {} }) => {
    const value = fillTemplate(path, (each) => {
      const filler = each.name === param ? field : each.field;
      return `{${each.name}${filler ? `:${filler}` : ""}}`;
    });
    return value === path ? [] : [{ path: [...at, "path"], value }];
  });
}

/** Reads a listed record by its id. Where that gives no record or another one, other fields are tried as the id. */
export async function tryDetail(trying: HttpTrying, target: Target, listed: JsonObject | null): Promise<JsonObject> {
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
    for (const field of idCandidates(trying.resource, param, listed)) {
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
