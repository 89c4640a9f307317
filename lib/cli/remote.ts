import { type Command, Option } from "commander";
import type { Me } from "@/lib/admin/routes/server";
import { type Api, apiClient } from "./api-client";
import { CommandError, EXIT } from "./exit";

export type RemoteFlags = { url: string; tenant?: string };

/** The flags of every command that talks to a running server. */
export function withRemoteFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--url <url>", "the server's address").env("COUNTERSIGN_URL").default("http://127.0.0.1:3000"),
    )
    .option("--tenant <slug>", "the tenant; needed only if the token has several")
    .addHelpText("after", "\nCOUNTERSIGN_TOKEN must hold a personal token.");
}

/** A client whose paths are below the tenant's. */
export async function tenantClient({ url, tenant }: RemoteFlags): Promise<Api> {
  const token = process.env.COUNTERSIGN_TOKEN;
  if (!token)
    throw new CommandError(
      "Set COUNTERSIGN_TOKEN to a personal token. The console's Tokens page makes one.",
      EXIT.usage,
    );
  const api = apiClient(url, token);
  const slugs = tenant ? [tenant] : (await api<Me>("GET", "/me")).tenants.map(({ slug }) => slug);
  const [slug] = slugs;
  if (!slug || slugs.length > 1)
    throw new CommandError(`Name the tenant with --tenant. Yours are: ${slugs.join(", ")}.`, EXIT.usage);
  return (method, path, body) => api(method, `/tenants/${encodeURIComponent(slug)}${path}`, body);
}
