import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from "node:crypto";

/** Each purpose has a key of its own, so that nothing sealed for one opens as another. */
const PURPOSES = ["credential", "cursor", "oauth", "session", "sign-in"] as const;
export type Purpose = (typeof PURPOSES)[number];

const PLACE_BYTES = 16;
const IV_BYTES = 12;
const TAG_BYTES = 16;

class MasterKey {
  readonly id: string;
  readonly #secret: string;
  readonly #derived = new Map<string, Buffer>();

  constructor(secret: string) {
    this.#secret = secret;
    this.id = this.derive("id").subarray(0, 4).toString("hex");
  }

  derive(purpose: string): Buffer {
    const key = this.#derived.get(purpose) ?? Buffer.from(hkdfSync("sha256", this.#secret, "countersign", purpose, 32));
    this.#derived.set(purpose, key);
    return key;
  }
}

function placeOf(boundTo: string): Buffer {
  return createHash("sha256").update(boundTo).digest().subarray(0, PLACE_BYTES);
}

/**
 * AES-256-GCM under keys derived from the master secret. A ciphertext is `v1.<key id>.<base64url>`, of a digest of
 * what it is bound to, the IV, the text and the tag. The digest lets it move to a new key without its owner's help.
 */
export class Keyring {
  readonly #current: MasterKey;
  readonly #all: readonly MasterKey[];

  constructor(secret: string, previousSecret: string | null) {
    this.#current = new MasterKey(secret);
    this.#all = previousSecret ? [this.#current, new MasterKey(previousSecret)] : [this.#current];
  }

  /** How the ciphertexts that this keyring can open begin, the current key's first. */
  get prefixes(): string[] {
    return this.#all.map((key) => `v1.${key.id}.`);
  }

  /** A key for a library that does its own sealing. */
  keyFor(purpose: Purpose): string {
    return this.#current.derive(purpose).toString("base64url");
  }

  /** The ciphertext opens only with the same `boundTo`. */
  seal(purpose: Purpose, text: string, boundTo: string): string {
    return this.#encrypt(purpose, text, placeOf(boundTo));
  }

  /** Null when the text was sealed under another key, bound to something else, or altered. */
  open(purpose: Purpose, sealed: string, boundTo: string): string | null {
    const opened = this.#decrypt(purpose, sealed);
    return opened?.place.equals(placeOf(boundTo)) ? opened.text : null;
  }

  /** The same text, purpose and binding under the current key. Null when it does not open. */
  reseal(sealed: string): string | null {
    for (const purpose of PURPOSES) {
      const opened = this.#decrypt(purpose, sealed);
      if (opened) return this.#encrypt(purpose, opened.text, opened.place);
    }
    return null;
  }

  #encrypt(purpose: Purpose, text: string, place: Buffer): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#current.derive(purpose), iv).setAAD(place);
    const bytes = Buffer.concat([place, iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `v1.${this.#current.id}.${bytes.toString("base64url")}`;
  }

  #decrypt(purpose: Purpose, sealed: string): { text: string; place: Buffer } | null {
    const [version, keyId, encoded = ""] = sealed.split(".");
    const key = this.#all.find(({ id }) => id === keyId);
    if (version !== "v1" || !key) return null;
    const bytes = Buffer.from(encoded, "base64url");
    const place = bytes.subarray(0, PLACE_BYTES);
    const iv = bytes.subarray(PLACE_BYTES, PLACE_BYTES + IV_BYTES);
    try {
      const decipher = createDecipheriv("aes-256-gcm", key.derive(purpose), iv, { authTagLength: TAG_BYTES });
      decipher.setAAD(place).setAuthTag(bytes.subarray(-TAG_BYTES));
      const encrypted = bytes.subarray(PLACE_BYTES + IV_BYTES, -TAG_BYTES);
      return { text: Buffer.concat([decipher.update(encrypted), decipher.final()]).toString(), place };
    } catch {
      return null;
    }
  }
}
