import { errorMessage } from "@/lib/connectors/http/answer";
import { buildPath, encodeQuery, fillQuery } from "@/lib/connectors/http/encode";
import { listQuery } from "@/lib/connectors/http/request";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { applyCorrections, type Correction, type Edit } from "@/lib/importer/correction";
import { choose } from "@/lib/importer/openapi/select";
import { Problem } from "@/lib/platform/errors";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";

export type Read = (request: AppRequest) => Promise<AppAnswer>;

/** One Resource as it is tried against its App. It takes on each correction at once, so that later checks build on it. */
export class Trying {
  readonly corrections: Correction[] = [];
  readonly read: Read;
  resource: Resource;
  contract: Contract;

  constructor(contract: Contract, key: string, read: Read) {
    this.contract = choose(contract, [key]);
    this.read = read;
    this.resource = this.#build(key);
  }

  get declared(): DeclaredResource {
    return this.contract.resources?.find(({ key }) => key === this.resource.key) ?? { key: this.resource.key };
  }

  correct(message: string, ...edits: Edit[]): void {
    const correction = { resource: this.resource.key, message, edits };
    this.corrections.push(correction);
    this.contract = applyCorrections(this.contract, [correction]);
    this.resource = this.#build(this.resource.key);
  }

  /** The list's request, without paging. */
  listRequest(list: Operation, target: Target, sort?: string): AppRequest {
    const scope = encodeQuery(fillQuery(this.resource, this.resource.list.scope, target), list.http);
    const query = [...listQuery(this.resource, { sort }), ...scope];
    return { method: "GET", path: buildPath(this.resource, list.path, target), query, body: null };
  }

  /** Why an answer is of no use, with its likeliest cure. */
  refusal(operation: Operation, request: AppRequest, answer: AppAnswer): Problem {
    const { status } = answer;
    const said = errorMessage(this.resource, operation, answer);
    const fault = isSuccess(answer)
      ? "answered with something other than records"
      : `answered ${status}${said && `: ${said}`}`;
    const isAddress = status === 404 || status < 400;
    const cure =
      status === 401 || status === 403
        ? " Check the credential and its rights."
        : isAddress
          ? " Check the App's address."
          : "";
    return new Problem("app_rejected", `GET ${request.path} ${fault}${/[.?!]$/.test(fault) ? "" : "."}${cure}`);
  }

  #build(key: string): Resource {
    const resource = loadContract(this.contract).resources.get(key);
    if (!resource) throw new Problem("unsupported_operation", "It is left out of the catalog, so it cannot be read.");
    return resource;
  }
}
