import { unique } from "@/lib/contract/values";
import type { Credential, Hints } from "@/lib/importer/hints";
import { follow } from "@/lib/importer/openapi/document/document";
import { isApiVersion, queryOf } from "@/lib/importer/openapi/document/parameters";
import type { Guess } from "@/lib/importer/report";
import { listAt, objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import { namesSecret } from "@/lib/importer/shapes/secrets";
import { compact } from "@/lib/importer/words";
import { type JsonObject, own } from "@/lib/platform/json";
import type { Endpoint } from "./document/endpoints";

/** Listed as ways to sign in, but they change who is acting, or only add to a credential. */
const NOT_A_CREDENTIAL = /sudo|impersonat|otp|csrf|xsrf|as-user|behalf/i;

function schemesOf(root: JsonObject): JsonObject[] {
  const all = objectAt(objectAt(root.components).securitySchemes);
  const used = listAt(root.security)
    .flatMap((each) => Object.keys(objectAt(each)))
    .filter((name) => Object.hasOwn(all, name));
  return [...new Set([...used, ...Object.keys(all)])].map((name) => follow(root, all[name]) ?? {});
}

export function credentialNames(root: JsonObject): string[] {
  return ["authorization", "sudo", ...schemesOf(root).map((scheme) => textAt(scheme.name).toLowerCase())];
}

/** With its rank. A key in the query ends up in logs, so it comes last. */
function credentialOf(scheme: JsonObject): [number, Credential][] {
  const [name, kind] = [textAt(scheme.name), textAt(scheme.scheme).toLowerCase()];
  if (kind === "bearer") return [[0, { type: "bearer" }]];
  if (kind === "basic") return [[4, { type: "basic" }]];
  if (kind === "token") return [[1, { type: "header", name: "Authorization", prefix: "Token " }]];
  if (scheme.type === "oauth2" || scheme.type === "openIdConnect") return [[3, { type: "bearer" }]];
  if (scheme.type !== "apiKey" || NOT_A_CREDENTIAL.test(name)) return [];
  if (scheme.in !== "header") return scheme.in === "query" ? [[5, { type: "query", name }]] : [];
  if (name.toLowerCase() !== "authorization") return [[2, { type: "header", name }]];
  const description = textAt(scheme.description);
  const word =
    /\b(Bearer)\b/.exec(description)?.[1] ??
    /["'`](?:Authorization: )?([A-Za-z][\w-]{2,15})["'` ]/.exec(description)?.[1];
  return [[1, word === "Bearer" ? { type: "bearer" } : compact({ type: "header", name, prefix: word && `${word} ` })]];
}

function baseUrlOf(root: JsonObject): string {
  const server = objectAt(listAt(root.servers)[0]);
  const fill = (whole: string, name: string): string =>
    textAt(objectAt(objectAt(server.variables)[name]).default) || whole;
  return textAt(server.url)
    .replace(/\{([^{}]+)\}/g, fill)
    .replace(/\/+$/, "");
}

export function describeCredential(credential: Credential | null): string {
  if (!credential) return "The document names no kind of credential that a Connection can hold.";
  const { type, name, prefix } = credential;
  if (type === "bearer" || type === "basic") return `The credential is of the type ${type}.`;
  return `The credential goes in the ${type} as "${name}"${prefix ? `, after "${prefix}"` : ""}.`;
}

function requiredHeaders(endpoints: readonly Endpoint[]): Parameter[] {
  return endpoints
    .flatMap(({ parameters }) => parameters.filter((each) => each.in === "header" && each.isRequired))
    .filter(({ word }) => !/^(accept|content_\w+|if_\w+|.*idempotency.*)$/.test(word));
}

/** Headers that the document's first way to sign in takes together, such as a key and an application's id. */
function headersToSignIn(root: JsonObject): string[] {
  const all = objectAt(objectAt(root.components).securitySchemes);
  const together = Object.keys(objectAt(listAt(root.security)[0])).map((name) => follow(root, own(all, name)) ?? {});
  return together.length > 1 ? together.flatMap((each) => (each.in === "header" ? textAt(each.name) : [])) : [];
}

/** A document's own version need not be one that its App accepts. */
function versionGuesses(endpoints: readonly Endpoint[]): string[] {
  const sent = endpoints.flatMap(queryOf).filter((each) => isApiVersion(each) && each.fixed !== undefined);
  return unique(
    sent.map(({ name, fixed, shape }) => {
      const isStated = shape.choices.length === 1 || shape.get("default") !== undefined;
      const source = isStated ? "as the document says" : "which is only the version of the document itself";
      return `The required "${name}" is always sent as "${fixed}", ${source}. To change it, edit each "query".`;
    }),
  );
}

export function connectionHints(root: JsonObject, endpoints: readonly Endpoint[], guess: Guess): Hints {
  const schemes = schemesOf(root);
  const required = requiredHeaders(endpoints);
  // Some documents name their key only as a header of each operation.
  const key = required.find(({ name }) => namesSecret(name) && !NOT_A_CREDENTIAL.test(name));
  const credential: Credential | null =
    schemes.flatMap(credentialOf).sort(([a], [b]) => a - b)[0]?.[1] ??
    (key ? { type: "header", name: key.name } : null);
  const base_url = baseUrlOf(root);
  guess(
    base_url
      ? `Paths are relative to ${base_url}, so a base_url must end as that does.`
      : "Paths start at the App's origin.",
  );
  guess(describeCredential(credential));
  for (const message of versionGuesses(endpoints)) guess(message);

  const together = headersToSignIn(root);
  const wanted = new Map([
    ...together.map((name) => [name, undefined] as const),
    ...required.map(({ name, fixed }) => [name, fixed] as const),
  ]);
  wanted.delete(credential?.name ?? (credential ? "Authorization" : ""));
  const isUsual = (name: string): boolean =>
    together.includes(name) || required.filter((each) => each.name === name).length * 2 > endpoints.length;
  for (const [name, value] of wanted)
    guess(`Some operations need the header ${name}${value === undefined ? ". Set it under headers" : `: ${value}`}.`);
  return {
    base_url,
    credential,
    headers: Object.fromEntries(
      [...wanted].flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
    ),
    needed_headers: [...wanted].flatMap(([name, value]) => (value === undefined && isUsual(name) ? name : [])),
    reserved_params: schemes
      .filter((each) => each.in === "query" && NOT_A_CREDENTIAL.test(textAt(each.name)))
      .map((each) => textAt(each.name)),
  };
}
