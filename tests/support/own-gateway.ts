import { test as base } from "vitest";
import type { RunningServer } from "@/lib/cli/server";
import { startGateway } from "./gateway";
import { connectNotes, type Notes } from "./notes";
import { setUp, Tenant } from "./tenant";

type Party = { tenant: Tenant; notes: Notes };

/** Like the usual `test`, on a server that the file has to itself. `other` is a second tenant with its App. */
export function testWith(env: Record<string, string> | (() => Record<string, string>)) {
  return base.extend<Party & { gateway: RunningServer & { operatorToken: string }; other: Party }>({
    gateway: [
      // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
      async ({}, use) => {
        const server = await startGateway({ env: typeof env === "function" ? env() : env });
        await use({ ...server, operatorToken: await setUp(server.url) });
        await server.close();
      },
      { scope: "file" },
    ],
    tenant: async ({ gateway }, use) => use(await Tenant.create(gateway.url, gateway.operatorToken)),
    async notes({ tenant }, use) {
      const notes = await connectNotes(tenant);
      await use(notes);
      await notes.close();
    },
    async other({ gateway }, use) {
      const tenant = await Tenant.create(gateway.url, gateway.operatorToken);
      const notes = await connectNotes(tenant);
      await use({ tenant, notes });
      await notes.close();
    },
  });
}
