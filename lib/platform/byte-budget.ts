/** How many bytes each key may hold in memory at once. */
export class ByteBudget {
  readonly most: number;
  readonly #held = new Map<string, number>();

  constructor(most: number) {
    this.most = most;
  }

  /** False, and nothing is taken, when the key has no room for it. */
  take(key: string, bytes: number): boolean {
    const held = (this.#held.get(key) ?? 0) + bytes;
    if (held > this.most) return false;
    this.#held.set(key, held);
    return true;
  }

  giveBack(key: string, bytes: number): void {
    const held = (this.#held.get(key) ?? 0) - bytes;
    if (held > 0) this.#held.set(key, held);
    else this.#held.delete(key);
  }
}
