import { test as base } from "vitest";
import type { RunningServer } from "@/lib/cli/server";
import { startGateway } from "./gateway";
import { connectNotes, type Notes } from "./notes";
import { setUp, Tenant } from "./tenant";

export interface Gateway extends RunningServer {
  operatorToken: string;
}

/** Tests share a server, and each has a tenant and an App of its own. One that needs other settings starts its own. */
export const test = base.extend<{ gateway: Gateway; tenant: Tenant; notes: Notes }>({
  gateway: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startGateway();
      await use({ ...server, operatorToken: await setUp(server.url) });
      await server.close();
    },
    { scope: "worker" },
  ],
  tenant: async ({ gateway }, use) => use(await Tenant.create(gateway.url, gateway.operatorToken)),
  async notes({ tenant }, use) {
    const notes = await connectNotes(tenant);
    await use(notes);
    await notes.close();
  },
});
