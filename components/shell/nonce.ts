/** Carries a page's nonce from proxy.ts to the root layout. */
export const NONCE_HEADER = "x-nonce";
