/**
 * V8 spends seconds optimizing, above all the WebAssembly of PGlite and Prisma, which a process that lives for a minute
 * never wins back. With these it optimizes less, and leaves the other core to other tests.
 */
export const V8_FLAGS: string[] = [
  "--wasm-tiering-budget=2000000000",
  "--no-turbo-inlining",
  "--no-parallel-scavenge",
  "--no-flush-bytecode",
];

/** For each Node process that tests start. */
export const NODE_FLAGS: string[] = [
  ...V8_FLAGS,
  ...["compile-cache.mjs", "quick-scrypt.mjs"].map((file) => `--import=${new URL(file, import.meta.url)}`),
];
