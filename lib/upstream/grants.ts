import { LRUCache } from "lru-cache";
import type { Platform } from "@/lib/platform/platform";
import { type Credential, credentialOf } from "./credential";
import { type Held, type Holder, isDue, isRenewable, refreshGrant } from "./refresh-grant";
import { basicOf } from "./token-endpoint";
import type { Transport } from "./transport";

/** An App that refuses every token must not cost a refresh for every call. */
const CALM_MS = 10_000;
/** Giving up a token that cannot be renewed stops the Connection until a person comes, so a stray 401 must not. */
const REFUSALS_IN_A_ROW = 3;

type Known = { held: Held; credential: Credential; isRefused: boolean };
type Sealed = Holder & { readonly sealedSecret: string | null };

/** This instance's memory of OAuth access tokens. It is keyed by the sealed secret, so a new secret starts afresh. */
export class Grants {
  readonly #platform: Platform;
  readonly #transport: Transport;
  readonly #known = new LRUCache<string, Known>({ max: 10_000 });
  readonly #underWay = new Map<string, Promise<Credential>>();

  constructor(platform: Platform, transport: Transport) {
    this.#platform = platform;
    this.#transport = transport;
  }

  credentialFor(holder: Sealed): Credential | Promise<Credential> {
    const key = holder.sealedSecret ?? "";
    const known = this.#known.get(key);
    if (known?.held.grant && !known.isRefused && !isDue(known.held.secret, known.held.grant)) return known.credential;
    const fetching =
      this.#underWay.get(key) ?? this.#fetch(key, holder, known).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, fetching);
    return fetching;
  }

  /** Asks the provider again for a grant that was marked dead, since the fault may have been mended there. */
  async revive(holder: Holder): Promise<void> {
    await refreshGrant(this.#platform, this.#transport, holder, { evenIfDead: true });
  }

  async #fetch(key: string, holder: Holder, last: Known | undefined): Promise<Credential> {
    const refused = last?.isRefused ? last.held.grant?.accessToken : undefined;
    const held = await refreshGrant(this.#platform, this.#transport, holder, { refused });
    if (held.grant === null) return credentialOf(held.secret);
    const { secret, grant } = held;
    const calmUntil = refused === undefined ? 0 : performance.now() + CALM_MS;
    const others = [
      grant.refreshToken,
      secret.refresh_token,
      secret.client_secret,
      secret.client_secret && basicOf(secret),
    ];
    let refusals = 0;
    const credential: Credential = {
      ...credentialOf({ type: "bearer", token: grant.accessToken }),
      sensitive: [grant.accessToken, ...others.filter((text) => typeof text === "string")],
      answered(status) {
        refusals = status === 401 ? refusals + 1 : 0;
        if (refusals === 0) return false;
        const mayBeStray = !isRenewable(secret, grant) && refusals < REFUSALS_IN_A_ROW;
        known.isRefused ||= !mayBeStray && performance.now() >= calmUntil;
        return mayBeStray || known.isRefused;
      },
    };
    const known: Known = { held, credential, isRefused: false };
    this.#known.set(key, known);
    return credential;
  }
}
