import { type Issue, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

/** For each section that holds secrets, the key of its entries under which they stand. Null: in the entry itself. */
const PLACES = [
  ["connections", "secret"],
  ["connections", "secret_changes"],
  ["notifications", "webhook"],
  ["single_sign_on", null],
] as const;

/** Turns `token_env: NAME` into `token`, and so for every other key beside it. Files then hold no secret. */
export function withSecretsFromEnv(
  document: Json,
  read: (name: string) => string | undefined,
): { document: Json; issues: Issue[] } {
  const issues: Issue[] = [];
  if (!isObject(document)) return { document, issues };

  function resolve(holder: JsonObject, at: string): JsonObject {
    const entries = Object.entries(holder).map(([key, name]) => {
      if (!key.endsWith("_env")) return [key, name];
      const plain = key.slice(0, -"_env".length);
      // As a file with CRLF endings, or `echo`, leaves it.
      const value = read(String(name))?.replace(/[\r\n]+$/, "");
      const path = at + pointer(key);
      if (Object.hasOwn(holder, plain)) issues.push({ path, message: `Give either "${plain}" or "${key}", not both.` });
      else if (!value) {
        const cure = "Export it, or leave the secret out to keep the stored one.";
        issues.push({ path, message: `The environment variable ${name} is not set. ${cure}` });
      }
      return [plain, value];
    });
    return Object.fromEntries(entries);
  }

  const resolved = { ...document };
  for (const [section, key] of PLACES) {
    const entries = resolved[section];
    if (!Array.isArray(entries)) continue;
    resolved[section] = entries.map((entry, index) => {
      if (!isObject(entry) || entry.removed === true) return entry;
      if (key === null) return resolve(entry, pointer(section, index));
      const holder = entry[key];
      return isObject(holder) ? { ...entry, [key]: resolve(holder, pointer(section, index, key)) } : entry;
    });
  }
  if (isObject(document.slack) && document.slack.removed !== true) resolved.slack = resolve(document.slack, "/slack");
  return { document: resolved, issues };
}
