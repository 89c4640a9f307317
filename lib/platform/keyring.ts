import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

/** Each purpose has a key of its own, so that nothing sealed for one opens as another. */
export type Purpose = "credential" | "cursor" | "session";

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

/** AES-256-GCM under keys derived from the master secret. A ciphertext is `v1.<key id>.<base64url>`. */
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

  /** `boundTo` is not stored, and the ciphertext opens only with the same text. */
  seal(purpose: Purpose, text: string, boundTo: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#current.derive(purpose), iv).setAAD(Buffer.from(boundTo));
    const bytes = Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `v1.${this.#current.id}.${bytes.toString("base64url")}`;
  }

  /** Null when the text was sealed under another key, bound to something else, or altered. */
  open(purpose: Purpose, sealed: string, boundTo: string): string | null {
    const [version, keyId, encoded = ""] = sealed.split(".");
    const key = this.#all.find(({ id }) => id === keyId);
    if (version !== "v1" || !key) return null;
    const bytes = Buffer.from(encoded, "base64url");
    try {
      const iv = bytes.subarray(0, IV_BYTES);
      const decipher = createDecipheriv("aes-256-gcm", key.derive(purpose), iv, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(boundTo)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return null;
    }
  }
}
