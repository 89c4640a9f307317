import { type Issue, pointer } from "@/lib/platform/errors";
import { isObject, type Json } from "@/lib/platform/json";

/** Turns `token_env: NAME` in a Connection's secret into `token`, and so for its other keys. Files then hold no secret. */
export function withSecretsFromEnv(
  document: Json,
  read: (name: string) => string | undefined,
): { document: Json; issues: Issue[] } {
  const issues: Issue[] = [];
  if (!isObject(document) || !Array.isArray(document.connections)) return { document, issues };
  const connections = document.connections.map((connection, index) => {
    if (!isObject(connection) || !isObject(connection.secret) || connection.removed === true) return connection;
    const entries = Object.entries(connection.secret).map(([key, name]) => {
      if (!key.endsWith("_env")) return [key, name];
      const value = read(String(name));
      const message = `The environment variable ${name} is not set. Export it, or leave "secret" out to keep the stored one.`;
      if (!value) issues.push({ path: pointer("connections", index, "secret", key), message });
      return [key.slice(0, -"_env".length), value];
    });
    return { ...connection, secret: Object.fromEntries(entries) };
  });
  return { document: { ...document, connections }, issues };
}
