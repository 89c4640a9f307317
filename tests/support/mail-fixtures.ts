import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { test as base } from "./fixtures";
import { startGateway } from "./gateway";
import { listen } from "./listen";
import { type Slack, startSlack } from "./slack";
import { type Smtp, startSmtp } from "./smtp";
import { setUp, type Tenant } from "./tenant";

export const PATIENCE = { timeout: 40_000, interval: 100 };

type Call = { path: string; headers: IncomingHttpHeaders & Record<string, string>; body: string };
/** A webhook's receiver. It answers with each of `statuses` in turn, and then with 200. */
type Hook = { url: string; calls: Call[]; statuses: number[] };

/** The usual fixtures, on a server that has mail and a Slack, and waits for little. */
export const test = base.extend<{ smtp: Smtp; slack: Slack; gateway; hook: Hook }>({
  smtp: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const smtp = await startSmtp();
      await use(smtp);
      await smtp.close();
    },
    { scope: "worker" },
  ],
  slack: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      const slack = await startSlack();
      await use(slack);
      slack.close();
    },
    { scope: "worker" },
  ],
  gateway: [
    async ({ smtp, slack }, use) => {
      const waits = { COUNTERSIGN_LIMIT_MAIL_QUIET_SECONDS: "1", COUNTERSIGN_LIMIT_NOTICE_RETRY_SECONDS: "1" };
      const server = await startGateway({
        env: { SMTP_URL: smtp.url, COUNTERSIGN_SLACK_API_URL: slack.apiUrl, ...waits },
      });
      await use({ ...server, operatorToken: await setUp(server.url) });
      await server.close();
    },
    { scope: "worker" },
  ],
  async hook({ tenant: _ }, use) {
    const calls: Call[] = [];
    const statuses: number[] = [];
    const { url, close } = await listen(async (request, response) => {
      calls.push({ path: request.url, headers: request.headers, body: await text(request) } as Call);
      response.writeHead(statuses.shift() ?? 200).end("The receiver's own words");
    });
    await use({ url, calls, statuses });
    close();
  },
});

/** Waits until the tenant has this many notices and each has ended. Gives them oldest first. */
export function noticesOf(tenant: Tenant, count: number) {
  return vi.waitFor(async () => {
    const { notices } = await tenant.owner.get("/notices");
    if (notices.length < count || notices.some(({ status }) => status === "pending"))
      throw new Error(JSON.stringify(notices));
    return notices.reverse();
  }, PATIENCE);
}
