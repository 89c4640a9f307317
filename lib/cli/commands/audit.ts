import { Command, InvalidArgumentError } from "commander";
import { type ChainReport, linkSchema, verifyChain } from "@/lib/audit/verify-chain";
import { CommandError, EXIT, printable } from "@/lib/cli/exit";
import { type LocalFlags, withDatabase, withLocalFlags } from "@/lib/cli/local";
import { tenantClient } from "@/lib/cli/remote";

type Flags = LocalFlags & { url?: string; tenant?: string; expect?: string };
type Reports = [tenant: string, report: ChainReport][];

function parseLink(text: string): string {
  const { data, error } = linkSchema.safeParse(text);
  if (data) return data;
  throw new InvalidArgumentError(error?.issues[0]?.message ?? "");
}

async function askServer(url: string, { tenant, expect }: Flags): Promise<Reports> {
  const api = await tenantClient({ url, tenant });
  return [[tenant ?? "The tenant", await api("GET", `/audit/verify${expect ? `?expect=${expect}` : ""}`)]];
}

function readDatabase(flags: Flags): Promise<Reports> {
  return withDatabase(flags, async (database) => {
    const where = { slug: flags.tenant };
    const tenants = await database.unsafe.tenant.findMany({
      where,
      select: { id: true, slug: true },
      orderBy: { slug: "asc" },
    });
    if (tenants.length === 0)
      throw new CommandError("There is no such tenant. Check --tenant and the database.", EXIT.usage);
    if (flags.expect && tenants.length > 1)
      throw new CommandError("--expect is about one chain. Add --tenant.", EXIT.usage);
    const reports: Reports = [];
    for (const { id, slug } of tenants) reports.push([slug, await verifyChain(database.forTenant(id), flags.expect)]);
    return reports;
  });
}

function describe({ events, cleared, head, broken }: ChainReport): string {
  if (broken)
    return `BROKEN at link ${broken.sequence}${broken.event_id ? ` (event ${broken.event_id})` : ""}. ${broken.detail}`;
  return `whole, ${events} events${cleared > 0 ? ` after ${cleared} that were cleared for their age` : ""}. Head ${head}`;
}

async function verify(flags: Flags): Promise<void> {
  const reports = await (flags.url ? askServer(flags.url, flags) : readDatabase(flags));
  for (const [tenant, report] of reports) console.log(printable(`${tenant}: ${describe(report)}`));
  if (reports.some(([, { broken }]) => broken)) {
    throw new CommandError("The audit log has been changed. Compare it with a backup from that link on.");
  }
}

export const auditCommand: Command = new Command("audit")
  .description("work with the audit log")
  .addCommand(
    withLocalFlags(new Command("verify"))
      .description("check each tenant's hash chain, and name its first broken link")
      .option("--url <url>", "ask a running server instead, with a personal token in COUNTERSIGN_TOKEN")
      .option("--tenant <slug>", "only this tenant")
      .option("--expect <head>", "a head that an earlier run printed, which must still be in the chain", parseLink)
      .action(verify),
  );
