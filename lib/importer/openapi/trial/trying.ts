import { errorMessage } from "@/lib/connectors/http/answer";
import { listRequest } from "@/lib/connectors/http/request";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { applyCorrections, type Correction, type Edit } from "@/lib/importer/correction";
import { choose } from "@/lib/importer/select";
import { Problem } from "@/lib/platform/errors";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";

export type Read = (request: AppRequest) => Promise<AppAnswer>;

/** One Resource as it is tried against its App. It takes on each correction at once, so that later checks build on it. */
export class Trying {
  readonly corrections: Correction[] = [];
  /** What is wrong, where no correction could be found for it. */
  warning: string | null = null;
  readonly read: Read;
  /** As the whole Contract declared it, with its references to Resources that are not being tried. */
  readonly given: DeclaredResource;
  resource: Resource;
  contract: Contract;

  constructor(contract: Contract, key: string, read: Read) {
    this.contract = choose(contract, [key]);
    this.given = contract.resources?.find((each) => each.key === key) ?? { key };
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
    return listRequest(this.resource, list, target, { sort });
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
    return new Problem(
      "app_rejected",
      `${request.method} ${request.path} ${fault}${/[.?!]$/.test(fault) ? "" : "."}${cure}`,
    );
  }

  #build(key: string): Resource {
    const resource = loadContract(this.contract).resources.get(key);
    if (!resource) throw new Problem("unsupported_operation", "It is left out of the catalog, so it cannot be read.");
    return resource;
  }
}
