/**
 * All that the console's server side needs of the gateway: everything else it gets through the HTTP API. Next bundles
 * its own copy of each module, so the launcher hands this over on `globalThis`.
 */
export interface ConsoleBridge {
  readonly publicUrl: string;
  /** next-auth's cookie. Its JWT, encrypted with `key`, holds only `sid`: the id of a session. */
  readonly session: { readonly cookie: string; readonly key: string; readonly seconds: number };
  isSetUp(): Promise<boolean>;
  /** `error` is a sentence to show. */
  signIn(attempt: { email: unknown; password: unknown; address: string }): Promise<{ sid: string } | { error: string }>;
  hasSession(sid: string): Promise<boolean>;
  signOut(sid: string): Promise<void>;
}

/** The launcher sets this header on each request that it passes to Next, whatever the client sent. */
export const CLIENT_ADDRESS_HEADER = "x-countersign-address";

const SLOT = Symbol.for("countersign.console-bridge");

export function provideBridge(bridge: ConsoleBridge): void {
  Reflect.set(globalThis, SLOT, bridge);
}

export function consoleBridge(): ConsoleBridge {
  const bridge: ConsoleBridge | undefined = Reflect.get(globalThis, SLOT);
  if (!bridge) throw new Error("The console runs inside the gateway. Start it with `npm start` or `npm run dev`.");
  return bridge;
}
