import type { StaticSecret } from "./secret";

/** How a secret goes on the wire. */
export interface Credential {
  readonly headers: Readonly<Record<string, string>>;
  readonly query: readonly [name: string, value: string][];
  /** The texts that must not come back. */
  readonly sensitive: readonly string[];
  /** Hears that the App refused it, and tells whether another can be had. */
  refused?(): boolean;
}

export const NO_CREDENTIAL: Credential = { headers: {}, query: [], sensitive: [] };

export function credentialOf(secret: StaticSecret): Credential {
  switch (secret.type) {
    case "bearer":
      return { headers: { authorization: `Bearer ${secret.token}` }, query: [], sensitive: [secret.token] };
    case "header": {
      const headers = { [secret.name.toLowerCase()]: (secret.prefix ?? "") + secret.token };
      return { headers, query: [], sensitive: [secret.token] };
    }
    case "query":
      return { headers: {}, query: [[secret.name, secret.token]], sensitive: [secret.token] };
    case "basic": {
      const encoded = Buffer.from(`${secret.username}:${secret.password}`).toString("base64");
      // Some APIs take their key as the user name, beside an empty password or a dummy such as "X".
      const key = secret.password.length > 1 ? secret.password : secret.username;
      return { headers: { authorization: `Basic ${encoded}` }, query: [], sensitive: [encoded, key] };
    }
  }
}
