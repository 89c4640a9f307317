import type { StaticSecret } from "./secret";

/** How a secret goes on the wire. */
export interface Credential {
  readonly headers: Readonly<Record<string, string>>;
  readonly query: readonly [name: string, value: string][];
  /** The secret alone, for a process that takes it from its environment. */
  readonly bare: string | null;
  /** The texts that must not come back. */
  readonly sensitive: readonly string[];
  /** Hears the status of each answer, and tells whether asking again could get past a refusal. */
  answered?(status: number): boolean;
}

export const NO_CREDENTIAL: Credential = { headers: {}, query: [], bare: null, sensitive: [] };

export function credentialOf(secret: StaticSecret): Credential {
  switch (secret.type) {
    case "bearer":
      return {
        headers: { authorization: `Bearer ${secret.token}` },
        query: [],
        bare: secret.token,
        sensitive: [secret.token],
      };
    case "header": {
      const headers = { [secret.name.toLowerCase()]: (secret.prefix ?? "") + secret.token };
      return { headers, query: [], bare: secret.token, sensitive: [secret.token] };
    }
    case "query":
      return { headers: {}, query: [[secret.name, secret.token]], bare: secret.token, sensitive: [secret.token] };
    case "basic": {
      const bare = `${secret.username}:${secret.password}`;
      const encoded = Buffer.from(bare).toString("base64");
      // Some APIs take their key as the user name, beside an empty password or a dummy such as "X".
      const key = secret.password.length > 1 ? secret.password : secret.username;
      return { headers: { authorization: `Basic ${encoded}` }, query: [], bare, sensitive: [encoded, key] };
    }
  }
}
