import type { Credential } from "@/lib/importer/hints";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { isSuccess } from "@/lib/upstream/messages";
import type { Secret } from "@/lib/upstream/secret";

type Send = (secret: Secret | null, request: AppRequest) => Promise<AppAnswer>;

const USUAL_FORMS = [{ type: "bearer" }, { type: "header", name: "Authorization", prefix: "Token " }] as const;

/** The token of a secret that goes in the Authorization header, with the other forms that it might take there. */
function otherForms(secret: Secret | null): { token: string; forms: readonly (typeof USUAL_FORMS)[number][] } {
  if (secret?.type === "bearer") return { token: secret.token, forms: USUAL_FORMS.slice(1) };
  const isOne = secret?.type === "header" && secret.name.toLowerCase() === "authorization";
  return isOne ? { token: secret.token, forms: USUAL_FORMS } : { token: "", forms: [] };
}

/** Documents seldom say which word goes before a token. At the first refusal, the usual ones are tried once. */
export class CredentialTrial {
  corrected: Credential | null = null;
  #secret: Secret | null;
  #isSettled = false;
  readonly #send: Send;

  constructor(secret: Secret | null, send: Send) {
    this.#secret = secret;
    this.#send = send;
  }

  async read(request: AppRequest): Promise<AppAnswer> {
    const answer = await this.#send(this.#secret, request);
    if (this.#isSettled || (answer.status !== 401 && answer.status !== 403)) return answer;
    this.#isSettled = true;
    const { token, forms } = otherForms(this.#secret);
    for (const form of forms) {
      const other = await this.#send({ ...form, token }, request);
      if (!isSuccess(other)) continue;
      this.#secret = { ...form, token };
      this.corrected = form;
      return other;
    }
    return answer;
  }
}
