import { stringify } from "lossless-json";
import { TOOL_KEY } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile/compile";
import type { Contract } from "@/lib/contract/schema/contract";
import { contractYaml } from "@/lib/importer/contract-text";
import { applyCorrections, mergingPuts } from "@/lib/importer/correction";
import { keepUnconfirmedOut } from "@/lib/importer/keep-effects";
import { type Imported, importOpenApi } from "@/lib/importer/openapi/import";
import { reportText } from "@/lib/importer/report";
import { choose, isAboutAny } from "@/lib/importer/select";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import { CommandError, EXIT, printable } from "./exit";
import { withProgress } from "./progress";
import { readSourceFile, readText } from "./source-file";

export type ImportFlags = {
  format: "yaml" | "json";
  key?: string;
  resources?: string;
  into?: string;
  putMerges?: true;
};

export function readContract(file: string): Contract {
  const source = readSourceFile(file);
  const compiled = compileContract(source.value);
  if (!compiled.ok) throw new CommandError(source.report(compiled.issues));
  // The compiler's copy has its keys in another order than the author's.
  return source.value as Contract;
}

/** The keys that `--resources` lists. */
export function chosenKeys(contract: Contract, listed: string): string[] {
  const known = [...(contract.resources ?? []).map(({ key }) => key), TOOL_KEY];
  const keys = listed.split(",").map((key) => key.trim());
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown === undefined) return keys;
  throw new CommandError(`There is no Resource ${quote(unknown)}. ${adviseChoices(unknown, known)}`, EXIT.usage);
}

export async function importFile(file: string, flags: Omit<ImportFlags, "format">): Promise<Omit<Imported, "whole">> {
  const into = flags.into === undefined ? undefined : readContract(flags.into);
  try {
    const { whole, hints, notes, ...imported } = await withProgress(`Importing ${file}`, () =>
      importOpenApi(readText(file), { key: flags.key, into }),
    );
    const offered = into ? keepUnconfirmedOut(into, whole, []) : whole;
    const chosen =
      flags.resources === undefined ? imported.contract : choose(offered, chosenKeys(whole, flags.resources));
    const contract = flags.putMerges ? applyCorrections(chosen, mergingPuts(chosen)) : chosen;
    return { contract, hints, notes: notes.filter(isAboutAny(whole, contract)) };
  } catch (error) {
    throw error instanceof Problem ? new CommandError(`${file}: ${error.message}`) : error;
  }
}

export function printContract(
  { contract, hints, notes }: Omit<Imported, "whole">,
  format: ImportFlags["format"],
): void {
  const { resources = [], tools = [] } = contract;
  const actions = resources.flatMap(({ descriptor }) => descriptor?.actions ?? []);
  const total = `Resources: ${resources.length}. Actions: ${actions.length}. Tools: ${tools.length}.`;
  process.stdout.write(format === "json" ? `${stringify(contract, null, 2)}\n` : contractYaml(contract, hints));
  console.error(
    printable(`${reportText(notes, contract.protocol)}Imported ${contract.name} as "${contract.key}". ${total}`),
  );
}

export async function printImport(file: string, flags: ImportFlags): Promise<void> {
  printContract(await importFile(file, flags), flags.format);
}
