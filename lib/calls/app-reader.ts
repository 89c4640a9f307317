import { endpointFor } from "@/lib/bindings/connection";
import type { Binding } from "@/lib/bindings/run";
import type { TemplateValues } from "@/lib/bindings/template";
import { errorMessage, unwrapRecord } from "@/lib/connectors/http/answer";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { belongsToParent } from "@/lib/contract/records/record";
import { parentTarget } from "@/lib/contract/records/target";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Services } from "@/lib/services";
import type { HttpAnswer, HttpRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import { retryAfterSeconds } from "@/lib/upstream/read-answer";
import type { Endpoint } from "@/lib/upstream/upstream";
import { noSuchRecord } from "./target";

/** A record as the App gave it, hidden fields included. It must pass through `visibleRecord` before anyone sees it. */
export type RawRecord = { raw: JsonObject; etag: string | null };

/** What an answer that is no success means for the caller. */
export function refusalOf(resource: Resource, operation: Operation, answer: HttpAnswer): Problem {
  const { status } = answer;
  const message = errorMessage(resource, operation, answer);
  const said = `The App answered ${status}${message ? `: ${message.replace(/\.$/, "")}` : ""}.`;
  const options = { retryAfterSeconds: retryAfterSeconds(answer) ?? (status === 429 ? 1 : undefined) };
  if (status === 404) return new Problem("not_found", `${said} Check "id" and "parent".`);
  if (status === 401) return new Problem("app_rejected", `${said} An owner must check the Connection's secret.`);
  if (status === 403) return new Problem("app_rejected", `${said} The App does not let this user do that.`);
  if (status === 429) return new Problem("app_rejected", `${said} Wait, then try again.`, options);
  if (status >= 500) return new Problem("app_error", `${said} Try again later.`, options);
  if (status >= 400) return new Problem("app_rejected", `${said} Correct the request before you try again.`);
  const cure = "If the record was renamed or moved, find it again with data_query.";
  return new Problem("app_error", `The App answered ${status}, a redirect, which the gateway never follows. ${cure}`);
}

/** Reads one Connection as one caller. It does not authorize: whoever makes one has. */
export class AppReader {
  readonly endpoint: Endpoint;
  readonly #services: Services;
  readonly #known = new Map<string, Promise<RawRecord | null>>();

  constructor(services: Services, binding: Binding, values: TemplateValues) {
    this.#services = services;
    this.endpoint = endpointFor(binding.connection, values, services.config.limits.answer_default_ms);
  }

  async fetch(resource: Resource, operation: Operation, request: HttpRequest): Promise<HttpAnswer> {
    const answer = await this.#services.upstream.read(this.endpoint, request);
    if (!isSuccess(answer)) throw refusalOf(resource, operation, answer);
    return answer;
  }

  /** Reads a record afresh. Null where the Resource has no detail; `not_found` where the record is not there. */
  async record(resource: Resource, target: Target): Promise<RawRecord | null> {
    const { detail } = resource.operations;
    if (!detail.supported) return null;
    const answer = await this.#services.upstream.read(this.endpoint, buildRequest(resource, detail, target));
    // The same words for a record that is missing and one that belongs elsewhere, so that neither can be told.
    if ([204, 404, 410].includes(answer.status)) throw noSuchRecord(resource);
    if (!isSuccess(answer)) throw refusalOf(resource, detail, answer);
    const raw = unwrapRecord(resource, detail, answer);
    if (!raw) {
      const cure = `The App's author must check "record_at" for ${resource.key} in the Contract.`;
      throw new Problem("app_error", `The App's answer holds no record. ${cure}`);
    }
    if (!belongsToParent(resource, raw, target)) throw noSuchRecord(resource);
    return { raw, etag: answer.headers.etag ?? null };
  }

  /** Like `record`, but once for each record, and only through a parent that the App lets this caller read. */
  reach(resource: Resource, target: Target): Promise<RawRecord | null> {
    const key = JSON.stringify([resource.key, target.parent, target.id]);
    const found = this.#known.get(key) ?? this.reachParent(resource, target).then(() => this.record(resource, target));
    this.#known.set(key, found);
    return found;
  }

  async reachParent(resource: Resource, target: Target): Promise<RawRecord | null> {
    const above = parentTarget(resource, target);
    return resource.parent && above ? this.reach(resource.parent, above) : null;
  }
}
