import { type CredentialDraft, NEW_CREDENTIAL, secretOf } from "@/components/connections/credential";
import { fromPairs, type Pair, toPairs } from "@/components/forms/pairs-field";
import { baseUrlFor, likelyBaseUrl } from "@/lib/importer/openapi/base-url";
import type { Trial } from "@/lib/importer/openapi/trial/trial";
import type { Imported } from "./document-form";

export type ConnectionDraft = {
  address: string;
  credential: CredentialDraft;
  headers: Pair[];
  context: Pair[];
  agent: string;
  putMerges: boolean;
};

export function firstDraft({ hints, url }: Imported): ConnectionDraft {
  const { type, ...parts } = hints.credential ?? {};
  return {
    address: likelyBaseUrl(hints.base_url, url),
    credential: type ? { kind: type, parts } : NEW_CREDENTIAL,
    headers: [...toPairs(hints.headers), ...hints.needed_headers.map((name) => ({ name, value: "" }))],
    context: [],
    agent: "assistant",
    putMerges: false,
  };
}

/** The typed token, sent in the way that the test found to work. */
export function secretLike(
  { type, ...parts }: NonNullable<Trial["credential"]>,
  { credential }: ConnectionDraft,
): ReturnType<typeof secretOf> {
  return secretOf({ kind: type, parts: { ...parts, token: credential.parts.token ?? "" } });
}

export function connectionOf({ address, credential, headers, context }: ConnectionDraft, { hints }: Imported) {
  return {
    base_url: baseUrlFor(address, hints.base_url),
    secret: secretOf(credential),
    headers: fromPairs(headers),
    context: fromPairs(context),
    reserved_params: hints.reserved_params,
  };
}
