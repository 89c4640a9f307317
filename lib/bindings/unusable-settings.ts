import { addressIssue } from "@/lib/connectors/protocols";
import type { App } from "@/lib/contract/catalog";
import { adviseChoices } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { stdioNameOf } from "@/lib/upstream/address";
import type { Settings } from "./connection";

/** The message is the same for a server that is another tenant's and for one that does not exist. */
function serverIssue(baseUrl: string, offered: readonly string[]): Issue | null {
  const name = stdioNameOf(baseUrl);
  if (name === null || offered.includes(name)) return null;
  const advice =
    offered.length > 0 ? adviseChoices(name, offered) : "The operator lists them in COUNTERSIGN_MCP_SERVERS.";
  return { path: "/base_url", message: `This tenant has no stdio server of that name. ${advice}` };
}

/**
 * The settings with which a Connection cannot call its App. They are checked at a save, and again for its health, since
 * the Contract and the stdio servers that the tenant is `offered` can change afterwards.
 */
export function unusableSettings(app: App, settings: Settings, offered: readonly string[]): Issue[] {
  const { base_url, headers, context } = settings;
  const address = addressIssue(app.protocol, base_url, headers) ?? serverIssue(base_url, offered);
  const message = `Missing. The App "${app.key}" needs this from each Connection.`;
  const missing = app.context.filter((name) => !Object.hasOwn(context, name));
  return [...(address ? [address] : []), ...missing.map((name) => ({ path: pointer("context", name), message }))];
}
