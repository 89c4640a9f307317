import { snake } from "@/lib/importer/words";
import type { Shape } from "./shape";

const SECRET =
  /(^|_)(pass(word|wd|phrase|code)|pwd|secrets?|token|jwt|credentials?|otp|totp|salt|cvc|cvv|ssn|dsn|connection_string|authorization(_header)?$|(api|access|private|secret|signing|encryption|license|auth|master|shared|app|session)_?keys?|(recovery|backup)_codes?|pin$)($|_)/;
/** The last word of a name that says something about a secret, and does not hold it. */
const ABOUT_A_SECRET =
  /_(s?ids?|type|url|uri|name|count|at|on|date|time|expires|expiry|expiration|in|ttl|method|status|policy|length|scopes?|endpoint)$|(page|next|sync|continuation)_token$/;
const VALUE_NAMES = ["value", "key", "data", "hash", "sha1", "plaintext"];
const DEEPEST_SEARCH = 5;

/** Hidden wherever the document does not say what a record holds. */
export const USUAL_SECRETS = ["password", "secret", "token", "api_key", "apiKey", "access_token", "accessToken"];

export function namesSecret(name: string): boolean {
  const word = snake(name);
  return SECRET.test(word) && !ABOUT_A_SECRET.test(word);
}

/** A switch such as `include_secrets` would put them into fields of any name. */
export function revealsSecrets(name: string): boolean {
  return /^(include|show|with|reveal)_/.test(snake(name)) && namesSecret(name);
}

export function isSecret(name: string, shape: Shape): boolean {
  return shape.get("format") === "password" || (namesSecret(name) && !/^(boolean|integer|number)$/.test(shape.type));
}

const ownSecrets = new WeakMap<Shape, { names: string[]; inner: Shape[] }>();

function look(shape: Shape): { names: string[]; inner: Shape[] } {
  const known = ownSecrets.get(shape);
  if (known) return known;
  const members = [...shape.properties];
  const found = {
    names: members.filter(([name, member]) => isSecret(name, member)).map(([name]) => name),
    inner: [...members.map(([, member]) => member), shape.items].filter((each) => each.types.some(isContainer)),
  };
  ownSecrets.set(shape, found);
  return found;
}

const isContainer = (type: string): boolean => type === "object" || type === "array";

/** The names that look like secrets in these shapes and in what they embed. */
export function secretsIn(shapes: readonly Shape[]): string[] {
  const names = new Set<string>();
  const seen = new Set<Shape | string>();
  let level = shapes;
  for (let depth = 0; depth <= DEEPEST_SEARCH; depth++) {
    level = level.flatMap((shape) => {
      const identity = shape.names.join() || shape;
      if (depth > 0 && seen.has(identity)) return [];
      seen.add(identity);
      for (const name of look(shape).names) names.add(name);
      return look(shape).inner;
    });
  }
  return [...names];
}

/** A record of `/api_keys` or `/secrets` holds its secret under a plain name. */
export function valueFields(noun: string, shape: Shape): string[] {
  return namesSecret(noun) ? VALUE_NAMES.flatMap((name) => shape.find(name) ?? []) : [];
}
