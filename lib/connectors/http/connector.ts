import {
  type Call,
  type Connector,
  type List,
  NotThere,
  type Page,
  type Payload,
  type ProbeResult,
  type RawRecord,
  type RawRequest,
  type Sender,
  type Write,
} from "@/lib/connectors/connector";
import { findInList, requireSameId } from "@/lib/connectors/shared/find-record";
import { declaredVerdict, usualVerdict } from "@/lib/connectors/shared/verdict";
import type { App, Operation, Resource, Target, WhoAmI } from "@/lib/contract/catalog";
import { type ListArguments, listParams } from "@/lib/contract/records/list-arguments";
import { recordId, recordKey } from "@/lib/contract/records/target";
import { paramNames } from "@/lib/contract/template";
import { canonicalText } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Json, JsonObject } from "@/lib/platform/json";
import { type AppAnswer, type AppRequest, appRequestSchema, charsetOf, isSuccess } from "@/lib/upstream/messages";
import { type Endpoint, refuseReservedParams, type Upstream } from "@/lib/upstream/upstream";
import { isEmptyList, unwrapRecord, unwrapRecords, unwrapResult } from "./answer";
import { inDeclaredCharset } from "./encode";
import { outcomeOf } from "./outcome";
import { readPage } from "./paging";
import { buildProbe, findMarked } from "./probe";
import { problemOf } from "./problem";
import { buildRequest, listQuery } from "./request";
import { withVersion } from "./version";
import { requireIdentity } from "./who-am-i";

const NO_RECORD = [204, 404, 410];

function isIdInPath({ idParams }: Resource, { path }: Operation): boolean {
  return idParams.every((name) => paramNames(path).includes(name));
}

/** Reaches an App through its JSON API. A payload is the request itself, without headers. */
export class HttpConnector implements Connector {
  readonly #upstream: Upstream;
  readonly #endpoint: Endpoint;
  readonly #whoAmI: WhoAmI | null;
  /** The charset of the last read's answer. */
  #answeredIn: string | undefined;

  constructor(upstream: Upstream, endpoint: Endpoint, app: App) {
    this.#whoAmI = app.whoAmI;
    this.#upstream = upstream;
    this.#endpoint = endpoint;
  }

  list({ resource, operation }: Omit<Call, "target">, args: ListArguments): List {
    return {
      identity:
        operation.method === "GET" ? listQuery(resource, args).toSorted() : canonicalText(listParams(resource, args)),
      readPage: ({ target, ...request }) =>
        readPage(resource, target, {
          ...request,
          args,
          baseUrl: this.#endpoint.baseUrl,
          fetch: (request) => this.#fetch({ resource, operation, target }, request),
        }),
    };
  }

  async readRecord(call: Call): Promise<RawRecord | null> {
    const { resource, operation, target } = call;
    if (operation.inList) return findInList(call, this.list(call, {}));
    const answer = await this.#read(call, buildRequest(resource, operation, target));
    if (NO_RECORD.includes(answer.status)) return null;
    if (!isSuccess(answer)) throw problemOf(call, answer);
    const raw = unwrapRecord(resource, operation, answer);
    // Taken for the record, an error would look like a change of every field.
    const hasId = raw !== null && recordId(resource, raw) !== null;
    if (!hasId && usualVerdict(resource, answer.body, false)?.isYes === false) throw problemOf(call, answer);
    if (raw && !isIdInPath(resource, operation)) requireSameId(call, raw);
    if (raw) return { raw, version: answer.headers.etag ?? null };
    if (isEmptyList(operation, answer)) return null;
    const cure = `The App's author must check "record_at" for ${resource.key} in the Contract.`;
    throw new Problem("app_error", `The App's answer holds no record. ${cure}`);
  }

  async readAction(call: Call, input: JsonObject): Promise<Json> {
    const { resource, operation, target } = call;
    const answer = await this.#fetch(call, buildRequest(resource, operation, target, { input }));
    return unwrapResult(resource, operation, answer);
  }

  async probe(write: Write): Promise<ProbeResult> {
    const { resource, operation, target, marker } = write;
    const request = buildProbe(resource, operation, target, marker)?.request;
    if (!request || !operation.probe) throw new Error(`${operation.name} has no probe`);
    const answer = await this.#read(write, request);
    // A 404 means "no such marker" only where the marker is part of the path. Elsewhere the probe itself is broken.
    if (answer.status === 404 && request.path.includes(marker)) return { marked: null, others: 0 };
    if (answer.status === 404) throw new Problem("app_rejected", "The App answered the probe with 404.");
    if (!isSuccess(answer)) throw problemOf(write, answer);
    const marked = findMarked(resource, operation, answer, marker);
    return { marked, others: marked ? 0 : unwrapRecords(operation, operation.probe.recordsAt, answer).length };
  }

  async testRead(call: Call): Promise<Page | null> {
    const { resource, operation, target } = call;
    const fetch = async (request: AppRequest): Promise<AppAnswer> => {
      const answer = await this.#read(call, request);
      if (isSuccess(answer)) return answer;
      if (answer.status !== 404 && answer.status >= 400) throw problemOf(call, answer);
      const cure = "An owner must check the Connection's address and context, and what this user may see.";
      throw new NotThere("app_error", `The App answered ${answer.status} at ${request.path}. ${cure}`);
    };
    if (operation.kind !== "list") return fetch(buildRequest(resource, operation, target)).then(() => null);
    const { baseUrl } = this.#endpoint;
    return readPage(resource, target, { args: {}, limit: 1, position: null, baseUrl, fetch });
  }

  async requireCallable(): Promise<void> {}

  prepare({ resource, operation, target, marker }: Write, input: JsonObject, current: JsonObject | null): Payload {
    const request = buildRequest(resource, operation, target, { input, marker, current: current ?? undefined });
    refuseReservedParams(this.#endpoint, request);
    return request;
  }

  async sender(write: Write, stored: Payload, current: RawRecord | null): Promise<Sender> {
    const { idempotency, ifMatch: honours } = write.operation;
    const payload = withVersion(appRequestSchema.parse(stored), write, current);
    const etag = current?.version ?? null;
    // By the standard a weak ETag never satisfies If-Match, so it is sent only to an App that is known to want it.
    const ifMatch = etag && (etag.startsWith("W/") ? honours === "weak" : honours) ? etag : undefined;
    const headers = {
      ...(idempotency && { [idempotency.carrier.toLowerCase()]: write.marker }),
      ...(ifMatch && { "if-match": ifMatch }),
    };
    if (this.#whoAmI) await requireIdentity(this.#upstream, this.#endpoint, this.#whoAmI, write, { fresh: true });
    const send = await this.#upstream.prepareWrite(
      this.#endpoint,
      inDeclaredCharset(payload, this.#answeredIn),
      headers,
    );
    return { payload, send: async () => outcomeOf(write, await send(), { ifMatch, etag }) };
  }

  /** A record is known by its address. */
  recordKey(resource: Resource, target: Target): string {
    const { detail } = resource.operations;
    const isAddressed = detail.supported && isIdInPath(resource, detail);
    const place = isAddressed ? buildRequest(resource, detail, target).path : recordKey(resource, target);
    return sha256(this.#endpoint.baseUrl.replace(/\/+$/, "") + place);
  }

  /** Gives an answer of any status, except a 2xx that the Contract's success condition calls a failure. */
  async #read(call: Call, request: AppRequest): Promise<AppAnswer> {
    if (this.#whoAmI) await requireIdentity(this.#upstream, this.#endpoint, this.#whoAmI, call, { fresh: false });
    const answer = await this.#upstream.read(this.#endpoint, inDeclaredCharset(request));
    this.#answeredIn = charsetOf(answer.headers["content-type"]);
    if (isSuccess(answer) && declaredVerdict(call.operation, answer.body) === false) throw problemOf(call, answer);
    return answer;
  }

  /** Resolves only with a 2xx answer. */
  async #fetch(call: Call, request: AppRequest): Promise<AppAnswer> {
    const answer = await this.#read(call, request);
    if (!isSuccess(answer)) throw problemOf(call, answer);
    return answer;
  }
}

export function describeRequest(payload: Payload): RawRequest {
  const { method, path, query, body } = appRequestSchema.parse(payload);
  return { method, path: query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path, body: body?.text ?? null };
}
