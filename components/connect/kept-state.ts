import { CREDENTIAL_KINDS } from "@/components/connections/credential";
import { type Json, own, parseJson, stringifyJson } from "@/lib/platform/json";
import type { ConnectionDraft } from "./connection-draft";
import { asImported, type Imported } from "./imported";
import type { Listed } from "./server-form";
import type { WizardState } from "./work";

// The wizard's state as text for the browser's storage. Whatever might be a secret is left out, and asked for again.

type Reach = Pick<ConnectionDraft, "address" | "credential" | "headers"> & Partial<Pick<ConnectionDraft, "context">>;

/** Every other part of a credential is taken for a secret, a user name too. */
const PUBLIC_PARTS = ["name", "prefix", "token_url", "authorization_url", "client_id", "client_auth", "scope"];
const ONE_PLACEHOLDER = /^\s*\{[\w.\s-]+\}\s*$/;
/** A query, a fragment, a user, or a part of the path that is long enough to be a key. */
const MAY_HOLD_KEY = /[?#@]|[^/]\/[^/]{16,}/;

function plain(address = ""): string {
  return MAY_HOLD_KEY.test(address) ? "" : address;
}

/** Passes each value that might be a secret through `replace`, with the name that a person knows it by. */
function mapSecrets<Given extends Reach>(
  reach: Given,
  suggested: Readonly<Record<string, string>>,
  replace: (name: string, value: string) => string,
): Given {
  const { address, credential, headers, context } = reach;
  const parts = CREDENTIAL_KINDS[credential.kind].parts.map(({ key, label }) => {
    const value = own(credential.parts, key) ?? "";
    return [key, PUBLIC_PARTS.includes(key) ? value : replace(`the ${label.toLowerCase()}`, value)];
  });
  return {
    ...reach,
    address: plain(address) || replace("the address", address),
    credential: { ...credential, parts: Object.fromEntries(parts) },
    headers: headers.map(({ name, value }) => {
      const isPublic = ONE_PLACEHOLDER.test(value) || own(suggested, name) === value;
      return { name, value: isPublic ? value : replace(`the header ${name}`, value) };
    }),
    ...(context && {
      context: context.map(({ name, value }) => ({ name, value: replace(`the parameter ${name}`, value) })),
    }),
  };
}

/** What a reload took, and has not been typed again. */
export function stillMissing({ work, listed, forgotten }: WizardState): string[] {
  const reach = work?.draft ?? listed?.reached;
  const missing: string[] = [];
  if (reach) {
    mapSecrets<Reach>(reach, {}, (name, value) => {
      if (value === "" && forgotten.includes(name)) missing.push(name);
      return value;
    });
  }
  return missing;
}

export function textOf(state: WizardState): string {
  const { entry, listed, choices, work } = state;
  const forgotten = new Set(stillMissing(state));
  const blank = <Given extends Reach>(reach: Given): Given =>
    mapSecrets(reach, work?.imported.hints.headers ?? {}, (name, value) => {
      if (value !== "" && reach === (work?.draft ?? listed?.reached)) forgotten.add(name);
      return "";
    });
  const kept = {
    ...state,
    entry: { ...entry, address: plain(entry.address) },
    listed: listed && { server_json: listed.server_json, reached: listed.reached && blank(listed.reached) },
    choices: { ...choices, treatments: [...choices.treatments] },
    work: work && {
      ...work,
      imported: { ...work.imported, url: plain(work.imported.url), contract: undefined, whole: undefined },
      picked: [...work.picked],
      confirmed: [...work.confirmed],
      draft: blank(work.draft),
      // It names real records.
      tested: undefined,
    },
  };
  return stringifyJson({ ...kept, forgotten: [...forgotten] } as unknown as Json);
}

export function stateOf(text: string): WizardState {
  const { listed, choices, work, ...rest } = parseJson(text) as unknown as WizardState;
  const revived = (imported: Imported): Imported => asImported(imported, imported.url || undefined);
  return {
    ...rest,
    listed: listed && { ...listed, server: parseJson(listed.server_json) as unknown as Listed["server"] },
    choices: { ...choices, treatments: new Map(choices.treatments) },
    work: work && {
      ...work,
      imported: revived(work.imported),
      picked: new Map(work.picked),
      confirmed: new Set(work.confirmed),
    },
  };
}
