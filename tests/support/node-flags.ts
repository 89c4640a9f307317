/**
 * V8 spends seconds optimizing the WebAssembly of PGlite and Prisma, which a process that lives for a minute never
 * wins back. With this, it optimizes only the very busiest functions.
 */
export const V8_FLAGS: string[] = ["--wasm-tiering-budget=2000000000"];

/** For each Node process that tests start. */
export const NODE_FLAGS: string[] = [...V8_FLAGS, `--import=${new URL("remember-scrypt.mjs", import.meta.url)}`];
