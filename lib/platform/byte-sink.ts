const NOTHING = Buffer.alloc(0);

/** Gathers a body in one buffer. A list of its chunks would cost a hundred times more if each were a single byte. */
export class ByteSink {
  #buffer: Buffer = NOTHING;
  #size = 0;

  get size(): number {
    return this.#size;
  }

  add(chunk: Buffer): void {
    const size = this.#size + chunk.length;
    if (this.#size === 0) this.#buffer = chunk;
    else {
      if (size > this.#buffer.length) {
        const larger = Buffer.allocUnsafe(Math.max(size, this.#buffer.length * 2));
        this.#buffer.copy(larger, 0, 0, this.#size);
        this.#buffer = larger;
      }
      chunk.copy(this.#buffer, this.#size);
    }
    this.#size = size;
  }

  /** Gives what was gathered, and lets go of it. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(0, this.#size);
    this.#buffer = NOTHING;
    this.#size = 0;
    return bytes;
  }
}
