import { onTestFinished } from "vitest";
import { test as base } from "@/tests/support/fixtures";
import { type GatewayOptions, startGateway } from "@/tests/support/gateway";
import { setUp, Tenant } from "@/tests/support/tenant";
import { connectLedger, type Ledger } from "./connect";
import type { Claims } from "./contract";

/** A ledger that is closed when the test ends. */
export async function openLedger(tenant: Tenant, claims?: Claims, settings?: object): Promise<Ledger> {
  const ledger = await connectLedger(tenant, claims, settings);
  onTestFinished(ledger.close);
  return ledger;
}

/** A server that the test has to itself, set up, and closed when the test ends. */
export async function openGateway(options?: GatewayOptions) {
  const server = await startGateway(options);
  let closed: Promise<void> | undefined;
  const close = () => {
    closed ??= server.close();
    return closed;
  };
  onTestFinished(close);
  const token = await setUp(server.url);
  return { ...server, close, token, tenant: new Tenant(server.url, token) };
}

export const test = base.extend<{ ledger: Ledger }>({
  async ledger({ tenant }, use) {
    const ledger = await connectLedger(tenant);
    await use(ledger);
    await ledger.close();
  },
});
