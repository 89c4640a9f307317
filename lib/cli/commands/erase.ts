import { Command, InvalidArgumentError } from "commander";
import { type Api, Refusal } from "@/lib/cli/api-client";
import { CommandError, EXIT } from "@/lib/cli/exit";
import { ask } from "@/lib/cli/prompt";
import { type RemoteFlags, tenantClient, withRemoteFlags } from "@/lib/cli/remote";
import { plural } from "@/lib/platform/words";
import type { Erased, Erasure } from "@/lib/retention/erase";
import { amountOf, eraseAll, UNFINISHED, WHY_KEPT } from "@/lib/retention/words";

type Flags = RemoteFlags & { dryRun?: boolean; yes?: boolean };
type Parent = Record<string, string>;

function addParent(text: string, earlier: Parent = {}): Parent {
  const [, name, id] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || id === undefined) throw new InvalidArgumentError("Write it as NAME=ID, such as note=7.");
  return { ...earlier, [name]: id };
}

function report(verb: string, erased: Erased): void {
  console.log(`${verb} ${amountOf(erased) ?? "nothing"}.`);
  for (const { plan_id, reason } of erased.kept)
    console.log(
      `${plan_id ? `Plan ${plan_id}` : "A Plan that you may not read"} keeps its values. ${WHY_KEPT[reason]}`,
    );
}

async function carryOut(api: Api, erasure: Erasure): Promise<Erased> {
  let requests = 0;
  try {
    return await eraseAll(() => {
      requests++;
      return api<Erased>("POST", "/erase", erasure);
    });
  } catch (error) {
    const wasRefusedAtOnce = requests === 1 && error instanceof Refusal && error.problem.status < 500;
    if (!wasRefusedAtOnce) console.error(`The erasure did not finish. ${UNFINISHED}`);
    throw error;
  }
}

async function run(erasure: Erasure, flags: Flags): Promise<void> {
  const api = await tenantClient(flags);
  if (flags.dryRun || !flags.yes) {
    report("This would erase", await api<Erased>("POST", "/erase?dry_run=true", erasure));
    if (erasure.record) console.log("Plans that are private to others are not counted, and are erased too.");
    if (flags.dryRun) return;
    const answer = await ask("It cannot be taken back. Erase? [y/N] ");
    if (answer === null) throw new CommandError("Nothing was erased. To erase, add --yes.", EXIT.usage);
    if (!/^y(es)?$/i.test(answer)) throw new CommandError("Nothing was erased.");
  }
  const erased = await carryOut(api, erasure);
  report("Erased", erased);
  if (erased.kept.length > 0)
    throw new CommandError(`Values remain in ${plural(erased.kept.length, "Plan")}. Deal with that, and erase again.`);
}

function subcommand(name: string, description: string): Command {
  return withRemoteFlags(new Command(name))
    .description(description)
    .option("--dry-run", "only say what would be erased")
    .option("--yes", "do not ask");
}

export const eraseCommand: Command = new Command("erase")
  .description("erase the values that Plans keep, for good. It changes nothing in an App")
  .addCommand(
    subcommand("record", "erase one record's values")
      .argument("<connection>", "the Connection's name")
      .argument("<resource>", "the Resource's key, such as note")
      .argument("<id>", "the record's id")
      .option("--parent <name=id>", "only under this parent; may be repeated", addParent)
      .action((connection: string, resource: string, id: string, flags: Flags & { parent?: Parent }) =>
        run({ record: { connection, resource, id, parent: flags.parent } }, flags),
      ),
  )
  .addCommand(
    subcommand("customer", "erase the values of all that was done for one customer")
      .argument("<key>", "the customer's key")
      .action((customer: string, flags: Flags) => run({ customer }, flags)),
  )
  .addCommand(
    subcommand("plan", "erase one Plan's values")
      .argument("<id>", "the Plan's id")
      .action((plan_id: string, flags: Flags) => run({ plan_id }, flags)),
  );
