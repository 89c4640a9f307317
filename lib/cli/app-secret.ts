import type { Hints } from "@/lib/importer/hints";
import type { JsonObject } from "@/lib/platform/json";
import { CommandError, EXIT } from "./exit";
import { ask } from "./prompt";

export function pairsOf(flag: string, pairs: readonly string[] = []): Record<string, string> {
  const entries = pairs.map((pair) => /^([^=]+)=(.+)$/.exec(pair)?.slice(1));
  if (entries.includes(undefined)) throw new CommandError(`${flag} takes name=value.`, EXIT.usage);
  return Object.fromEntries(entries as string[][]);
}

function parseKind(auth: string): Hints["credential"] {
  const [type, name, prefix] = auth.split(":");
  if (type === "none") return null;
  if (type === "bearer" || type === "basic") return { type };
  if (type === "query" && name) return { type, name };
  if (type === "header" && name) return { type, name, ...(prefix && { prefix: `${prefix.trim()} ` }) };
  throw new CommandError("--auth must be bearer, basic, header:NAME[:PREFIX], query:NAME or none.", EXIT.usage);
}

/** A Connection's `secret`. Its value is never a flag, which the shell's history and `ps` would show. */
export async function appSecret(auth: string | undefined, hints: Hints): Promise<JsonObject | null> {
  const given = process.env.COUNTERSIGN_APP_SECRET;
  const kind = auth === undefined ? (hints.credential ?? (given ? { type: "bearer" } : null)) : parseKind(auth);
  if (!kind) return null;
  const wanted = kind.type === "basic" ? "user:password" : "token";
  const value = given || (await ask(`The App's ${wanted}: `, { secret: true }));
  if (!value)
    throw new CommandError(`Set COUNTERSIGN_APP_SECRET to the App's ${wanted}, or add --auth none.`, EXIT.usage);
  if (kind.type !== "basic") return { ...kind, token: value };
  const [username = "", ...rest] = value.split(":");
  return { type: "basic", username, password: rest.join(":") };
}
