import { errorMessage } from "@/lib/connectors/http/answer";
import { listRequest } from "@/lib/connectors/http/request";
import type { Operation, Target } from "@/lib/contract/catalog";
import type { Contract } from "@/lib/contract/schema/contract";
import { Trying } from "@/lib/importer/trial/trying";
import { Problem } from "@/lib/platform/errors";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";

export type Read = (request: AppRequest) => Promise<AppAnswer>;

export class HttpTrying extends Trying {
  readonly read: Read;

  constructor(contract: Contract, key: string, read: Read) {
    super(contract, key);
    this.read = read;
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
}
