import { fromPairs, type Pair, toPairs } from "@/components/forms/pairs-field";
import { keysOf } from "@/components/ui/keys-of";
import type { Settings } from "@/lib/bindings/connection";

export const LIMITS = {
  writes: "Writes at once",
  reads: "Reads at once",
  requests_per_second: "Requests a second",
} satisfies Record<keyof NonNullable<Settings["limits"]>, string>;
type Limit = keyof typeof LIMITS;

export type SettingsDraft = {
  base_url: string;
  context: Pair[];
  headers: Pair[];
  reserved_params: string[];
  seconds: string;
} & Record<Limit, string>;

type Context = Settings["context"];

/** `{legalEntity: {public_id: "a"}}` as `{"legalEntity.public_id": "a"}`. A parameter's own name holds no dot. */
export function flatContext(context: Context): Context {
  const entries = Object.entries(context).flatMap(([name, value]) =>
    typeof value === "object"
      ? Object.entries(value).map(([field, each]) => [`${name}.${field}`, each])
      : [[name, value]],
  );
  return Object.fromEntries(entries);
}

function nestedContext(flat: Context): Context {
  const context = new Map<string, Context[string]>();
  for (const [path, value] of Object.entries(flat)) {
    const [name = "", field] = path.split(/\.(.+)/);
    const known = context.get(name);
    const isField = field !== undefined && typeof value !== "object";
    context.set(name, isField ? { ...(typeof known === "object" && known), [field]: value } : value);
  }
  return Object.fromEntries(context);
}

export function draftOf(settings?: Settings): SettingsDraft {
  return {
    base_url: settings?.base_url ?? "",
    context: toPairs(flatContext(settings?.context ?? {})),
    headers: toPairs(settings?.headers ?? {}),
    reserved_params: settings?.reserved_params ?? [],
    seconds: settings?.timeout_ms ? String(settings.timeout_ms / 1000) : "",
    writes: String(settings?.limits?.writes ?? ""),
    reads: String(settings?.limits?.reads ?? ""),
    requests_per_second: String(settings?.limits?.requests_per_second ?? ""),
  };
}

export function settingsOf(draft: SettingsDraft, stored?: Settings): Settings {
  const context = draft.context.filter(({ value }) => value.trim());
  const limits = keysOf(LIMITS).flatMap((key) => (draft[key] ? [[key, Number(draft[key])]] : []));
  return {
    base_url: draft.base_url.trim(),
    context: nestedContext(fromPairs(context, flatContext(stored?.context ?? {}))),
    headers: fromPairs(draft.headers),
    reserved_params: draft.reserved_params,
    timeout_ms: draft.seconds ? Math.round(Number(draft.seconds) * 1000) : undefined,
    limits: limits.length > 0 ? Object.fromEntries(limits) : undefined,
  };
}

/** Settings as labelled lines, for showing them and for comparing two revisions. */
export function settingsInWords({
  base_url,
  context,
  headers,
  reserved_params,
  timeout_ms,
  limits,
}: Settings): Record<string, string> {
  return Object.fromEntries([
    ["Address", base_url],
    ...toPairs(flatContext(context)).map(({ name, value }) => [`Context ${name}`, value]),
    ...toPairs(headers).map(({ name, value }) => [`Header ${name}`, value]),
    ...(reserved_params.length > 0 ? [["Reserved parameters", reserved_params.join(", ")]] : []),
    ...(timeout_ms ? [["Time limit", `${timeout_ms / 1000} s`]] : []),
    ...keysOf(LIMITS).flatMap((key) => (limits?.[key] ? [[LIMITS[key], String(limits[key])]] : [])),
  ]);
}
