// Measures how much of an OpenAPI document works as it is imported: npx tsx bench/import.ts [--put-merges] FILE...
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { loadContract } from "@/lib/contract/compile/compile";
import { applyCorrections, mergingPuts } from "@/lib/importer/correction";
import { importOpenApi } from "@/lib/importer/openapi/import";
import type { Note } from "@/lib/importer/report";
import { listen } from "@/tests/support/listen";
import { Checks } from "./stand-in/checks";
import { shapeOfPath } from "./stand-in/routes";
import { StandIn } from "./stand-in/stand-in";
import { changeFor } from "./stand-in/updates";
import { startGatewayForImports, withBench } from "./support/imported-app";

/** Counts the checks of one kind, and keeps the cause of each failure. */
class Tally {
  count = 0;
  readonly failures: string[] = [];

  async add(subject: string, check: () => Promise<void>): Promise<void> {
    this.count++;
    await check().catch(({ message }: Error) => {
      this.failures.push(`${subject}: ${/"detail":"(.*?[^\\])"/.exec(message)?.[1] ?? message}`);
    });
  }

  toString(): string {
    const passed = this.count - this.failures.length;
    return `${passed} of ${this.count}${this.count > 0 ? ` (${Math.floor((100 * passed) / this.count)}%)` : ""}`;
  }
}

async function checkReads(app: App, checks: Checks): Promise<{ lists: Tally; reads: Tally }> {
  const [lists, reads] = [new Tally(), new Tally()];
  for (const resource of app.resources.values()) {
    const { list, detail } = resource.operations;
    if (list.supported) await lists.add(list.name, () => checks.list(resource, list));
    if (detail.supported) await reads.add(detail.name, () => checks.read(resource, detail));
  }
  return { lists, reads };
}

/** `blind` are the updates that are offered, and of which the document gives no way to read what they write. */
async function checkUpdates(app: App, notes: readonly Note[], standIn: StandIn, checks: Checks) {
  const offered = [...app.resources.values()]
    .flatMap((resource) => supportedOperations(resource).map((operation) => ({ resource, operation })))
    .sort((a, b) => Number(b.operation.kind === "update") - Number(a.operation.kind === "update"));
  const updates = new Tally();
  const blind: string[] = [];
  for (const update of standIn.updates) {
    const { label, method, shape } = update.route;
    const found = offered.find(({ operation }) => operation.method === method && shapeOfPath(operation.path) === shape);
    const change = changeFor(update);
    if (found && !change) blind.push(label);
    else {
      await updates.add(label, async () => {
        if (found && change) return checks.update(found.resource, found.operation, update, change);
        const note = notes.find(
          ({ kind, about }) => kind === "left_out" && shapeOfPath(about) === `${method} ${shape}`,
        );
        throw new Error(`It is not offered. ${note?.message ?? ""}`);
      });
    }
  }
  return { updates, blind };
}

const { values, positionals } = parseArgs({ options: { "put-merges": { type: "boolean" } }, allowPositionals: true });

await withBench(async (bench) => {
  const connect = await startGatewayForImports(bench);
  for (const [at, file] of positionals.entries()) {
    const text = readFileSync(file, "utf8");
    const { contract: imported, hints, notes } = importOpenApi(text, { key: `app${at}` });
    const contract = values["put-merges"] ? applyCorrections(imported, mergingPuts(imported)) : imported;
    const standIn = new StandIn(text, values["put-merges"] ?? false);
    const server = await listen(standIn.listener);
    bench.defer(server.close);
    const checks = new Checks(await connect(contract, { base_url: server.url, headers: hints.headers }), standIn);
    const app = loadContract(contract);

    const { lists, reads } = await checkReads(app, checks);
    const { updates, blind } = await checkUpdates(app, notes, standIn, checks);
    console.log(`${basename(file)}: listed ${lists}, read ${reads}, updated with a true diff ${updates}`);
    for (const failure of [lists, reads, updates].flatMap(({ failures }) => failures))
      console.log(`  failed  ${failure}`);
    for (const label of blind) console.log(`  no diff ${label}: No GET gives a field that it writes.`);
  }
});
