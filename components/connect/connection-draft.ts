import { type CredentialDraft, NEW_CREDENTIAL, secretOf } from "@/components/connections/credential";
import { fromPairs, type Pair, toPairs } from "@/components/forms/pairs-field";
import { unique } from "@/lib/contract/values";
import { baseUrlFor, likelyBaseUrl } from "@/lib/importer/openapi/base-url";
import type { Trial } from "@/lib/importer/trial/trial";
import { own } from "@/lib/platform/json";
import type { Imported } from "./imported";

export type ConnectionDraft = {
  address: string;
  credential: CredentialDraft;
  headers: Pair[];
  context: Pair[];
  /** The member's own attributes, of which headers may need some. */
  attributes: Readonly<Record<string, string>>;
  agent: string;
  putMerges: boolean;
  /** For the test: a record's id, for each Resource that has no list. */
  ids: Readonly<Record<string, string>>;
};

export function firstDraft({ hints, url, readyMade }: Imported): ConnectionDraft {
  const { type, ...parts } = hints.credential ?? {};
  return {
    address: likelyBaseUrl(hints.base_url, url),
    credential: type ? { kind: type, parts } : NEW_CREDENTIAL,
    headers: [...toPairs(hints.headers), ...hints.needed_headers.map((name) => ({ name, value: "" }))],
    context: [],
    attributes: Object.fromEntries(toPairs(readyMade?.attributes ?? {}).map(({ name, value }) => [name, value])),
    agent: "assistant",
    putMerges: false,
    ids: {},
  };
}

/** With the typed token sent in the way that a test found to work. */
export function correctedBy({ credential }: Trial, draft: ConnectionDraft): ConnectionDraft {
  if (!credential) return draft;
  const { type, ...parts } = credential;
  return { ...draft, credential: { kind: type, parts: { ...parts, token: draft.credential.parts.token ?? "" } } };
}

/** The attributes by which the headers name a person. */
export function attributeNames({ headers }: ConnectionDraft): string[] {
  const found = headers.flatMap(({ value }) => [...value.matchAll(/\{\s*principal\.attributes\.([\w-]+)\s*\}/g)]);
  return unique(found.map(([, name = ""]) => name));
}

export function connectionOf(draft: ConnectionDraft, { contract, hints, readyMade }: Imported) {
  const { address, credential, headers, context } = draft;
  const attributes = attributeNames(draft).map((name) => ({ name, value: own(draft.attributes, name) ?? "" }));
  return {
    ...readyMade?.settings,
    attributes: fromPairs(attributes.filter(({ value }) => value.trim() !== "")),
    base_url: contract.protocol === "mcp" ? address.trim() : baseUrlFor(address, hints.base_url),
    secret: secretOf(credential),
    headers: fromPairs(headers),
    context: fromPairs(context),
    reserved_params: hints.reserved_params,
  };
}
