/**
 * For each Node process that tests start. V8 spends seconds optimizing the WebAssembly of PGlite and Prisma, which a
 * process that lives for a minute never wins back. With this, it optimizes only the very busiest functions.
 */
export const NODE_FLAGS: string[] = ["--wasm-tiering-budget=2000000000"];
